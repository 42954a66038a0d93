//! What the next line of input is for, in a room.

use oxo_protocol::Status;
use oxo_rules::Seat;

use super::command::{self, Command};
use crate::game::{Intent, Table};
use crate::text;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Stage {
    /// Nothing yet: the server or its bot is about to answer.
    Busy,
    /// Somebody else has to act. Commands that are typed now are taken; moves wait for the user's turn.
    Waiting,
    Turn,
    /// The question that follows a move at one screen.
    AfterMove,
    /// The menu is shown, and a rematch is still possible.
    Over,
}

impl Stage {
    pub(super) fn of(table: &Table, awaits_reply: bool, has_just_moved: bool) -> Self {
        let state = &table.state;
        let is_computer = |&seat: &Seat| state.occupant(seat).is_some_and(|occupant| occupant.level.is_some());
        let is_here = |seat: &Seat| table.presence.as_ref().is_none_or(|presence| presence.connected.contains(seat));
        let is_in_play = state.status == Status::Playing && state.you.iter().any(|seat| !state.retired.contains(seat));
        let answer_is_near = awaits_reply
            || state.offers.iter().any(|offer| offer.awaiting.iter().all(is_computer))
            || is_in_play && state.turn.as_ref().is_some_and(is_computer);
        let awaits_people =
            state.offers.iter().any(|it| state.you.contains(&it.seat) && it.awaiting.iter().all(is_here));
        match state.status {
            _ if answer_is_near && table.is_online() => Self::Busy,
            _ if answer_is_near => Self::Waiting,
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

/// Whether a script's next line is to be taken now, though it is not the user's turn.
pub(super) fn unblocks(line: &str, Table { state, .. }: &Table) -> bool {
    match command::parse(line) {
        Ok(Command::Do(Intent::Answer { .. })) => state.offers_to_you().next().is_some(),
        Ok(Command::Do(Intent::Resume)) => state.status == Status::Paused,
        Ok(Command::Menu | Command::Quit) => state.status != Status::Finished,
        // A spectator has no turn to wait for.
        Ok(_) => state.you.is_empty(),
        Err(_) => false,
    }
}

pub(super) fn waiting_for(table: &Table) -> String {
    let state = &table.state;
    match (state.status, state.turn.map(|seat| text::player(state, seat))) {
        _ if !table.is_online() => "Waiting for the server. You can type quit.".into(),
        (Status::Waiting, _) => "Waiting for the other seats to be taken…".into(),
        (Status::Paused, Some(player)) if state.you.is_empty() => format!("The game is paused, with {player} to move."),
        (Status::Paused, Some(player)) => format!("The game is paused, with {player} to move. Type resume to go on."),
        (_, Some(player)) => format!("Waiting for {player} to move…"),
        (_, None) => "Waiting for an answer…".into(),
    }
}
