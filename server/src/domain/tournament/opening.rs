//! The random moves that both games of a pairing start from.

use oxo_rules::Coord;
use rand::Rng;
use rand::seq::SliceRandom;

/// The side of the square, in the middle of the board, that the marks fall in.
const CENTRE_SIZE: u8 = 5;
/// From this size on, each player has two marks and not one. Two are never a line.
const LARGE_BOARD: u8 = 9;

/// It may favour one side, which is fair because each player has that side once.
pub(super) fn random(size: u8, rng: &mut impl Rng) -> Vec<Coord> {
    let margin = size.saturating_sub(CENTRE_SIZE).div_ceil(2);
    let span = margin..size - margin;
    let mut cells: Vec<_> = span.clone().flat_map(|row| span.clone().map(move |col| Coord { row, col })).collect();
    cells.shuffle(rng);
    cells.truncate(if size < LARGE_BOARD { 2 } else { 4 });
    cells
}
