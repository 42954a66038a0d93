//! Draws a board as lines of text.
//!
//! A small board is a grid of `|` and `-`, which scripts read. A large one has one line for each row, so that it fits
//! on a terminal of 80×24, and so has one that needs signs for more than the players' marks.

use oxo_protocol::State;
use oxo_rules::{Coord, Layout};
use unicode_width::UnicodeWidthStr;

use crate::diagram::{Cell, Diagram};
use crate::text;

/// Boards of at least this size get row and column numbers, because their cells are hard to count by eye.
const NUMBERED_FROM: u8 = 5;
/// Boards of at least this size have no grid lines. With them, the board and its prompt would not fit in 24 lines.
const COMPACT_FROM: u8 = 10;

/// `is_interactive` adds the cells' names to a numbered grid. In a pipe, the grid stays as scripts expect it.
pub(super) fn draw(state: &State, is_interactive: bool) -> String {
    let mut diagram = Diagram::of(state);
    let has_only_marks = diagram.grid.layout == Layout::Cells && state.playable == Default::default();
    if !text::has_special_rules(state) {
        // Scripts read the boards of plain games too, and expect no sign for the winning line.
        diagram.line.clear();
    }
    let is_small = state.size < COMPACT_FROM && state.size == state.rows();
    if is_small && has_only_marks { grid(&diagram, is_interactive) } else { diagram.lines() }.join("\n")
}

fn grid(diagram: &Diagram, is_interactive: bool) -> Vec<String> {
    let (size, pitch) = (diagram.grid.columns, diagram.sign_width() + 3);
    let (is_numbered, is_named) = (size >= NUMBERED_FROM, size >= NUMBERED_FROM && is_interactive);
    let mut lines = Vec::from_iter(is_numbered.then(|| labels(size, pitch, |col| col.to_string())));
    for row in 0..size {
        lines.extend((row > 0).then(|| "-".repeat(usize::from(size) * pitch - 3)));
        let cells = Vec::from_iter((0..size).map(|col| cell(diagram, Coord { row, col })));
        let number = if is_numbered { format!("  {row}") } else { String::new() };
        let name = if is_named { format!("  {}", diagram.grid.row_label(row)) } else { String::new() };
        lines.push(format!("{}{number}{name}", cells.join(" | ")));
    }
    lines.extend(is_named.then(|| labels(size, pitch, |col| diagram.grid.column_label(col))));
    lines
}

/// The symbol at `at`, or else a space, padded to the width of the room's widest symbol.
fn cell(diagram: &Diagram, at: Coord) -> String {
    let symbol = Some(diagram.cell(at)).filter(|&cell| cell != Cell::Empty).map_or(" ", |cell| diagram.sign(cell));
    format!("{symbol}{}", " ".repeat(diagram.sign_width().saturating_sub(symbol.width())))
}

/// A line with one label for each column, `pitch` apart.
fn labels(size: u8, pitch: usize, label: impl Fn(u8) -> String) -> String {
    String::from_iter((0..size).map(|col| format!("{:<pitch$}", label(col)))).trim_end().into()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn state(size: u8, symbol: &str) -> State {
        let seat = json!({"name": "Ada", "symbol": symbol, "player": "00000000-0000-0000-0000-000000000000"});
        let state = json!({"room": "k7m2xq9d", "seq": 9, "game": 1, "you": [0], "size": size, "k": 3, "turn": 1,
            "status": "playing", "seats": [seat, null], "moves": [{"seat": 0, "row": 2, "col": 1}]});
        serde_json::from_value(state).unwrap()
    }

    #[test]
    fn every_board_leaves_room_for_a_prompt_in_80_by_24() {
        for (size, symbol) in (3..=20).flat_map(|size| [(size, "X"), (size, "龍")]) {
            let board = draw(&state(size, symbol), true);
            assert!(board.lines().count() <= 22 && board.lines().all(|line| line.width() <= 80), "{board}");
        }
    }

    #[test]
    fn a_large_board_shows_both_ways_to_name_a_cell_and_the_last_move() {
        let lines = Diagram::of(&state(10, "X")).lines();
        assert_eq!(lines[0], "    0  1  2  3  4  5  6  7  8  9");
        assert_eq!(lines[3], " 2  · (X) ·  ·  ·  ·  ·  ·  ·  ·   j8");
        assert_eq!(lines[11], "    a  b  c  d  e  f  g  h  i  j");
    }

    #[test]
    fn a_numbered_grid_gets_names_only_on_a_terminal() {
        let [piped, shown] = [false, true].map(|is_interactive| grid(&Diagram::of(&state(5, "X")), is_interactive));
        assert_eq!(
            [&piped[0], &piped[5], &piped[9]],
            ["0   1   2   3   4", "  | X |   |   |    2", "  |   |   |   |    4"]
        );
        assert_eq!([&shown[5], &shown[10]], ["  | X |   |   |    2  e3", "a   b   c   d   e"]);
    }
}
