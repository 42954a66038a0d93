//! How cells are named on the board and in sentences.

use oxo_rules::{CellName, Coord};

/// A cell's name, such as "h8". It is empty for a cell outside the board.
pub(crate) fn cell_name(at: Coord, size: u8) -> String {
    CellName::of(at, size).map(|name| name.to_string()).unwrap_or_default()
}

/// The label under a column, such as "h".
pub(crate) fn column_label(col: u8, size: u8) -> String {
    CellName::of(Coord { row: 0, col }, size).map(|name| name.letter().into()).unwrap_or_default()
}

/// The label to the right of a row, which is the name of the cell beside it, such as "o8". A bare number could be
/// mistaken for the row's other number, which counts from 0 at the top.
pub(crate) fn row_label(row: u8, size: u8) -> String {
    cell_name(Coord { row, col: size.saturating_sub(1) }, size)
}

/// A cell in both of its spellings, such as "h8 (7,7)".
pub(crate) fn cell(at: Coord, size: u8) -> String {
    format!("{} ({},{})", cell_name(at, size), at.row, at.col)
}
