//! Recognises positions that differ only by a rotation or a reflection.

use oxo_rules::{Coord, Position, Variant};

/// The marks of a position, by seat and cell.
pub(crate) type Marks = Vec<(usize, Coord)>;

/// The same marks for every position that a symmetry of the game turns into this one.
pub(crate) fn canonical(position: &Position) -> Marks {
    let (last_row, last_col) = (position.board().rows() - 1, position.board().columns() - 1);
    let image = |symmetry: u8| {
        let turn = |Coord { row, col }| {
            let col = if symmetry & 1 == 0 { col } else { last_col - col };
            let row = if symmetry & 2 == 0 { row } else { last_row - row };
            if symmetry & 4 == 0 { Coord { row, col } } else { Coord { row: col, col: row } }
        };
        let mut marks: Marks = position.moves().iter().map(|mark| (mark.seat.index(), turn(mark.at()))).collect();
        marks.sort_unstable();
        marks
    };
    let symmetries = if position.ruleset().variant() == Some(Variant::Gravity) { 2 } else { 8 };
    (1..symmetries).map(image).fold(image(0), Marks::min)
}
