//! Writes a two-player game as SGF, with no variations.

use oxo_protocol::{EndReason, State, Status};
use oxo_rules::Seat;

use super::syntax::escape;
use super::{GOMOKU, OPENING_PROPERTY, OTHER_VARIANT};
use crate::clauses::{describe_opening, describe_rules};
use crate::colours::{self, first_to_move, opponent};
use crate::record::letter;
use crate::settings::is_gomoku;
use crate::writable::variant;

const MOVES_PER_LINE: usize = 12;

pub(crate) fn write(state: &State) -> String {
    let has_colours = state.playable.black.is_some();
    let black = if has_colours { colours::black(state) } else { Seat::FIRST };
    let game_type = if is_gomoku(variant(state)) { GOMOKU } else { OTHER_VARIANT };
    let rows = if state.rows() == state.size { String::new() } else { format!(":{}", state.rows()) };
    let mut text = format!("(;FF[4]GM[{game_type}]CA[UTF-8]SZ[{}{rows}]RU[{}]", state.size, describe_rules(state));
    let opening = describe_opening(state, has_colours);
    if !opening.is_empty() {
        text += &format!("{OPENING_PROPERTY}[{opening}]");
    }
    for (seat, occupant) in [black, opponent(black)].into_iter().filter_map(|it| Some((it, state.occupant(it)?))) {
        text += &format!("P{}[{}]", colour(seat == black), escape(occupant.who.name.as_str()));
    }
    if state.status == Status::Finished {
        text += &format!("RE[{}]", result(state, black));
    }
    if !has_colours && first_to_move(state) != black {
        text += "PL[W]";
    }
    for (index, mark) in state.moves.iter().enumerate() {
        if index.is_multiple_of(MOVES_PER_LINE) {
            text.push('\n');
        }
        let is_black = if has_colours { index.is_multiple_of(2) } else { mark.seat == black };
        text += &format!(";{}[{}{}]", colour(is_black), letter(mark.col), letter(mark.row));
    }
    text + ")\n"
}

fn colour(is_black: bool) -> char {
    if is_black { 'B' } else { 'W' }
}

fn result(state: &State, black: Seat) -> String {
    let how = match state.reason {
        _ if state.is_void() => return "Void".into(),
        Some(EndReason::Resigned) => "R",
        Some(EndReason::Timeout) => "T",
        Some(reason) if reason.is_forfeit() => "F",
        _ => "",
    };
    state.winner.map_or("0".into(), |winner| format!("{}+{how}", colour(winner == black)))
}
