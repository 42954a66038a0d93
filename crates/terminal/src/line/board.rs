//! Draws a board as lines of text.
//!
//! A small board is a grid of `|` and `-`, which scripts read. A large one has one line for each row, so that it fits
//! on a terminal of 80×24.

use oxo_protocol::State;
use oxo_rules::Coord;
use unicode_width::UnicodeWidthStr;

use crate::text;

/// Boards of at least this size get row and column numbers, because their cells are hard to count by eye.
const NUMBERED_FROM: u8 = 5;
/// Boards of at least this size have no grid lines. With them, the board and its prompt would not fit in 24 lines.
const COMPACT_FROM: u8 = 10;

/// `is_interactive` adds the cells' names to a numbered grid. In a pipe, the grid stays as scripts expect it.
pub(super) fn draw(state: &State, is_interactive: bool) -> String {
    let lines = if state.size >= COMPACT_FROM { compact(state) } else { grid(state, is_interactive) };
    lines.join("\n")
}

fn grid(state: &State, is_interactive: bool) -> Vec<String> {
    let (size, pitch) = (state.size, text::symbol_width(state) + 3);
    let (is_numbered, is_named) = (size >= NUMBERED_FROM, size >= NUMBERED_FROM && is_interactive);
    let mut lines = Vec::from_iter(is_numbered.then(|| labels(size, pitch, |col| col.to_string())));
    for row in 0..size {
        lines.extend((row > 0).then(|| "-".repeat(usize::from(size) * pitch - 3)));
        let cells = Vec::from_iter((0..size).map(|col| cell(state, Coord { row, col }, " ")));
        let number = if is_numbered { format!("  {row}") } else { String::new() };
        let name = if is_named { format!("  {}", text::row_label(row, size)) } else { String::new() };
        lines.push(format!("{}{number}{name}", cells.join(" | ")));
    }
    lines.extend(is_named.then(|| labels(size, pitch, |col| text::column_label(col, size))));
    lines
}

/// Numbers are at the top and on the left, and names on the right and at the bottom. The last move is in parentheses.
fn compact(state: &State) -> Vec<String> {
    let (size, last_move) = (state.size, state.moves.last().map(|mark| mark.at()));
    // Columns are three apart, which a two-digit number needs. A wide symbol leaves one space between cells.
    let pitch = (text::symbol_width(state) + 1).max(3);
    let margin = " ".repeat(4);
    let draw_row = |row| {
        let mut line = format!("{row:>2} ");
        for col in 0..=size {
            let is_last = |col| last_move == Some(Coord { row, col });
            let follows_last = col.checked_sub(1).is_some_and(is_last);
            let gap = if col == 0 { 1 } else { pitch - text::symbol_width(state) };
            line += &match (follows_last, is_last(col)) {
                (true, _) => format!("{:<gap$}", ")"),
                (_, true) => format!("{:>gap$}", "("),
                _ => " ".repeat(gap),
            };
            line += &if col < size {
                cell(state, Coord { row, col }, "·")
            } else {
                format!(" {}", text::row_label(row, size))
            };
        }
        line
    };
    let numbers = format!("{margin}{}", labels(size, pitch, |col| col.to_string()));
    let letters = format!("{margin}{}", labels(size, pitch, |col| text::column_label(col, size)));
    [numbers].into_iter().chain((0..size).map(draw_row)).chain([letters]).collect()
}

/// The symbol at `at`, or else `empty`, padded to the width of the room's widest symbol.
fn cell(state: &State, at: Coord, empty: &str) -> String {
    let mark = state.moves.iter().find(|mark| mark.at() == at);
    let symbol = mark.map_or(empty, |mark| text::symbol(state, mark.seat));
    format!("{symbol}{}", " ".repeat(text::symbol_width(state).saturating_sub(symbol.width())))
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
        let lines = compact(&state(10, "X"));
        assert_eq!(lines[0], "    0  1  2  3  4  5  6  7  8  9");
        assert_eq!(lines[3], " 2  · (X) ·  ·  ·  ·  ·  ·  ·  ·   j8");
        assert_eq!(lines[11], "    a  b  c  d  e  f  g  h  i  j");
    }

    #[test]
    fn a_numbered_grid_gets_names_only_on_a_terminal() {
        let [piped, shown] = [false, true].map(|is_interactive| grid(&state(5, "X"), is_interactive));
        assert_eq!(
            [&piped[0], &piped[5], &piped[9]],
            ["0   1   2   3   4", "  | X |   |   |    2", "  |   |   |   |    4"]
        );
        assert_eq!([&shown[5], &shown[10]], ["  | X |   |   |    2  e3", "a   b   c   d   e"]);
    }
}
