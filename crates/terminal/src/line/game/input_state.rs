//! Decides what the next line of input means in a room, and whether to read it yet.

use oxo_protocol::Status;
use oxo_rules::Seat;

use super::command::{self, Command};
use crate::game::{CurrentRoom, Intent};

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
        let expects_quick_answer = awaits_reply
            || state.offers.iter().any(|offer| offer.awaiting.iter().all(is_computer))
            || room.is_in_play() && state.turn.as_ref().is_some_and(is_computer);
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

pub(super) fn is_move(line: &str, size: u8) -> bool {
    matches!(command::parse(line, size), Ok(Command::Do(Intent::Move(..))))
}

/// Whether `line` is something that a player would type at the first turn of a game.
pub(in crate::line) fn is_opening_command(line: &str, size: u8) -> bool {
    use Command::{Board, Do, Menu, Quit};
    matches!(
        command::parse(line, size),
        Ok(Do(Intent::Move(..) | Intent::Offer(_) | Intent::Hint | Intent::Resign) | Board | Menu | Quit)
    )
}

/// Whether a script's next line should run now, although it is not the user's turn.
pub(super) fn runs_out_of_turn(line: &str, room: &CurrentRoom) -> bool {
    let state = &room.state;
    match command::parse(line, state.size) {
        Ok(Command::Do(Intent::Withdraw(_))) => room.own_offer().is_some(),
        Ok(Command::Do(Intent::Answer { .. })) => state.offers_to_you().next().is_some(),
        Ok(Command::Do(Intent::Resume)) => state.status == Status::Paused,
        Ok(Command::Go | Command::Menu | Command::Quit) => state.status != Status::Finished,
        // A spectator has no turn to wait for.
        Ok(_) => state.you.is_empty(),
        Err(_) => false,
    }
}
