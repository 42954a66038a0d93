//! Decides what the next line of input means in a room, and whether to read it yet.

use oxo_protocol::{State, Status};
use oxo_rules::Seat;

use super::command::{self, Command};
use crate::game::{CurrentRoom, Intent};
use crate::grid::Grid;
use crate::text::opening;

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
            _ if has_just_moved && has_menu_after_move(state) => Self::AfterMove,
            _ => Self::Turn,
        }
    }
}

/// Whether a numbered menu follows each move. It would interrupt an opening, and its numbers could be columns.
fn has_menu_after_move(state: &State) -> bool {
    state.is_at_one_screen() && !opening::is_unsettled(state) && !Grid::of(state).is_played_by_column()
}

/// Whether `line` is a move or a choice, which needs the user's turn.
pub(super) fn needs_turn(line: &str, state: &State) -> bool {
    matches!(command::parse(line, state), Ok(Command::Do(Intent::Move(..) | Intent::Choose(_))))
}

/// Whether `line` is something that a player would type at the first turn of a game.
pub(in crate::line) fn is_opening_command(line: &str, grid: Grid) -> bool {
    use Command::{Board, Do, Menu, Quit, Rules};
    matches!(
        command::parse_on(line, grid),
        Ok(Do(Intent::Move(..) | Intent::Offer(_) | Intent::Hint | Intent::Resign) | Board | Rules | Menu | Quit)
    )
}

/// Whether a script's next line should run now, although it is not the user's turn.
pub(super) fn runs_out_of_turn(line: &str, room: &CurrentRoom) -> bool {
    let state = &room.state;
    match command::parse(line, state) {
        Ok(Command::Do(Intent::Withdraw(_))) => room.own_offer().is_some(),
        Ok(Command::Do(Intent::Answer { .. })) => state.offers_to_you().next().is_some(),
        Ok(Command::Do(Intent::Resume)) => state.status == Status::Paused,
        Ok(Command::Go | Command::Menu | Command::Quit) => state.status != Status::Finished,
        // A spectator has no turn to wait for.
        Ok(_) => state.you.is_empty(),
        Err(_) => false,
    }
}
