//! Decides what the next line of input means in a room, and whether to read it yet.

use oxo_protocol::Status;
use oxo_rules::Seat;

use super::command::{self, Command};
use crate::game::{CurrentRoom, Intent};
use crate::text;

/// What the line client is waiting for.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum InputState {
    /// The server or its computer player is about to answer, so no input is read.
    Busy,
    /// Another person must act, or the connection is down. Commands run at once, and moves wait for the user's turn.
    Waiting,
    /// It is the user's turn.
    Turn,
    /// A move has just been made at one screen, and the user may continue, undo or pause.
    AfterMove,
    /// The game is over. The menu is shown, and a rematch is still possible.
    Over,
}

impl InputState {
    pub(super) fn of(room: &CurrentRoom, awaits_reply: bool, has_just_moved: bool) -> Self {
        let state = &room.state;
        let is_computer = |&seat: &Seat| state.occupant(seat).is_some_and(|occupant| occupant.level.is_some());
        let is_present = |seat: &Seat| room.presence.as_ref().is_none_or(|presence| presence.connected.contains(seat));
        let is_in_play = state.status == Status::Playing && state.you.iter().any(|seat| !state.retired.contains(seat));
        let expects_quick_answer = awaits_reply
            || state.offers.iter().any(|offer| offer.awaiting.iter().all(is_computer))
            || is_in_play && state.turn.as_ref().is_some_and(is_computer);
        let awaits_people =
            state.offers.iter().any(|it| state.you.contains(&it.seat) && it.awaiting.iter().all(is_present));
        match state.status {
            _ if expects_quick_answer && room.is_connected() => Self::Busy,
            _ if expects_quick_answer => Self::Waiting,
            Status::Finished if !awaits_people => Self::Over,
            _ if !state.is_your_turn() => Self::Waiting,
            _ if has_just_moved && state.is_at_one_screen() => Self::AfterMove,
            _ => Self::Turn,
        }
    }
}

pub(super) fn is_move(line: &str) -> bool {
    matches!(command::parse(line), Ok(Command::Do(Intent::Move(..))))
}

/// Whether a script's next line should run now, although it is not the user's turn.
pub(super) fn runs_out_of_turn(line: &str, CurrentRoom { state, .. }: &CurrentRoom) -> bool {
    match command::parse(line) {
        Ok(Command::Do(Intent::Answer { .. })) => state.offers_to_you().next().is_some(),
        Ok(Command::Do(Intent::Resume)) => state.status == Status::Paused,
        Ok(Command::Menu | Command::Quit) => state.status != Status::Finished,
        // A spectator has no turn to wait for.
        Ok(_) => state.you.is_empty(),
        Err(_) => false,
    }
}

pub(super) fn waiting_message(room: &CurrentRoom) -> String {
    let state = &room.state;
    match (state.status, state.turn.map(|seat| text::name_and_symbol(state, seat))) {
        _ if !room.is_connected() => "Waiting for the server. You can type quit.".into(),
        (Status::Waiting, _) => text::WAITING_FOR_PLAYERS.into(),
        (Status::Paused, Some(player)) if state.you.is_empty() => format!("The game is paused, with {player} to move."),
        (Status::Paused, Some(player)) => format!("The game is paused, with {player} to move. Type resume to go on."),
        (_, Some(player)) => format!("Waiting for {player} to move…"),
        (_, None) => "Waiting for an answer…".into(),
    }
}
