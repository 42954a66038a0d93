//! Writes a two-player game as SGF, with no variations.

use oxo_protocol::{EndReason, State, Status};
use oxo_rules::Seat;

use super::syntax::escape;
use crate::colours::first_to_move;
use crate::record::letter;
use crate::settings::describe_rules;

const MOVES_PER_LINE: usize = 12;

pub(crate) fn write(state: &State) -> String {
    let mut text = format!("(;FF[4]GM[4]CA[UTF-8]SZ[{}]RU[{}]", state.size, describe_rules(state));
    for (seat, occupant) in Seat::all().filter_map(|seat| Some((seat, state.occupant(seat)?))) {
        text += &format!("P{}[{}]", colour(seat), escape(occupant.who.name.as_str()));
    }
    if state.status == Status::Finished {
        text += &format!("RE[{}]", result(state));
    }
    if first_to_move(state) != Seat::FIRST {
        text += "PL[W]";
    }
    for line in state.moves.chunks(MOVES_PER_LINE) {
        text.push('\n');
        text.extend(
            line.iter().map(|mark| format!(";{}[{}{}]", colour(mark.seat), letter(mark.col), letter(mark.row))),
        );
    }
    text + ")\n"
}

fn colour(seat: Seat) -> char {
    if seat == Seat::FIRST { 'B' } else { 'W' }
}

fn result(state: &State) -> String {
    let how = match state.reason {
        _ if state.is_void() => return "Void".into(),
        Some(EndReason::Resigned) => "R",
        Some(EndReason::Timeout) => "T",
        Some(reason) if reason.is_forfeit() => "F",
        _ => "",
    };
    state.winner.map_or("0".into(), |winner| format!("{}+{how}", colour(winner)))
}
