//! Draws a board as lines of text.

use oxo_protocol::State;
use unicode_width::UnicodeWidthStr;

use crate::text;

/// Boards of at least this size get row and column numbers, because their cells are hard to count by eye.
const NUMBERED_FROM: u8 = 5;

pub(super) fn draw(state: &State) -> String {
    let (size, width) = (usize::from(state.size), text::symbol_width(state));
    let mut rows = vec![vec![" ".repeat(width); size]; size];
    for mark in &state.moves {
        let symbol = text::symbol(state, mark.seat);
        if let Some(cell) = rows.get_mut(usize::from(mark.row)).and_then(|row| row.get_mut(usize::from(mark.col))) {
            *cell = format!("{symbol}{}", " ".repeat(width.saturating_sub(symbol.width())));
        }
    }
    let is_numbered = state.size >= NUMBERED_FROM;
    let row = |(number, cells): (usize, &Vec<String>)| {
        cells.join(" | ") + &if is_numbered { format!("  {number}") } else { String::new() }
    };
    let separator = format!("\n{}\n", "-".repeat((size * (width + 3)).saturating_sub(3)));
    let grid = rows.iter().enumerate().map(row).collect::<Vec<_>>().join(&separator);
    let numbers: String = (0..size).map(|col| format!("{col:<0$}", width + 3)).collect();
    if is_numbered { format!("{}\n{grid}", numbers.trim_end()) } else { grid }
}
