//! Writes a two-player game as SGF, with its variations and comments.

use oxo_protocol::{EndReason, Notes, State, Status};
use oxo_rules::Seat;

use super::syntax::escape;
use super::{GOMOKU, OPENING_PROPERTY, OTHER_VARIANT, SYMBOLS_PROPERTY};
use crate::clauses::{describe_opening, describe_rules};
use crate::colours::{self, first_to_move, opponent};
use crate::player_lines::has_default_symbols;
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
    if !has_default_symbols(state) {
        let symbols = [black, opponent(black)].map(|seat| state.occupant(seat).map(|it| escape(it.symbol.as_str())));
        text += &format!("{SYMBOLS_PROPERTY}[{}]", symbols.map(Option::unwrap_or_default).join("]["));
    }
    let notes = state.notes.as_deref().cloned().unwrap_or_default();
    let labels = [("GN", &notes.title), ("DT", &notes.date), ("EV", &notes.event)];
    text.extend(labels.iter().filter(|(_, it)| !it.is_empty()).map(|(name, it)| format!("{name}[{}]", escape(it))));

    let (stones, played) = state.moves.split_at(state.setup_stones.min(state.moves.len()));
    for seat in [black, opponent(black)] {
        let points = String::from_iter(stones.iter().filter(|it| it.seat == seat).map(|it| point(it.row, it.col)));
        text.extend((!points.is_empty()).then(|| format!("A{}{points}", colour(seat == black))));
    }
    let next = if stones.is_empty() {
        first_to_move(state)
    } else {
        played.first().map_or(turn_after_stones(state), |it| it.seat)
    };
    let black_is_next = has_colours && stones.is_empty() || next == black;
    if !black_is_next || !stones.is_empty() {
        text += &format!("PL[{}]", colour(black_is_next));
    }
    write_tree(&mut text, state, &notes, black_is_next);
    text + ")\n"
}

/// A game that ended before anybody moved does not say whose turn it was.
fn turn_after_stones(state: &State) -> Seat {
    state.turn.unwrap_or(Seat::FIRST)
}

enum Step {
    /// The node of this position, with its move's number and whether that is Black's.
    Node(usize, usize, bool),
    Text(&'static str),
}

/// Writes the comment on the first position, and every node after it. It keeps a stack of its own, and does not recurse.
fn write_tree(text: &mut String, state: &State, notes: &Notes, black_is_next: bool) {
    let (moves, root) = (&state.moves, state.setup_stones.min(state.moves.len()));
    let (children, comments) = (notes.children(moves.len()), notes.comments_by_position());
    let mut stack = vec![Step::Node(root, 0, !black_is_next)];
    while let Some(step) = stack.pop() {
        let (position, number, is_black) = match step {
            Step::Node(position, number, is_black) => (position, number, is_black),
            Step::Text(part) => {
                *text += part;
                continue;
            }
        };
        if number > 0 {
            let variation = || notes.variations[position - moves.len() - 1];
            let cell = moves
                .get(position - 1)
                .map_or_else(|| point(variation().row, variation().col), |it| point(it.row, it.col));
            let separator = if number % MOVES_PER_LINE == 1 { "\n" } else { "" };
            *text += &format!("{separator};{}{cell}", colour(is_black));
        }
        text.extend(comments.get(&position).map(|comment| format!("C[{}]", escape(comment))));
        // A variation after the last move would be taken for the main line, so an empty node comes before it.
        let follows_end = position == moves.len() && !children[position].is_empty();
        let brackets = if follows_end || children[position].len() > 1 { ["\n(", ")"] } else { [""; 2] };
        for &child in children[position].iter().rev() {
            stack.extend([Step::Text(brackets[1]), Step::Node(child, number + 1, !is_black), Step::Text(brackets[0])]);
        }
        stack.extend(follows_end.then_some(Step::Text("(;)")));
    }
}

fn point(row: u8, col: u8) -> String {
    format!("[{}{}]", letter(col), letter(row))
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
