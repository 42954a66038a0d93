//! Random opening moves, from which both games of a pairing start.

use oxo_rules::Coord;
use rand::Rng;
use rand::seq::SliceRandom;

/// The opening's marks fall in a square of at most this width in the centre of the board.
const CENTRE_SIZE: u8 = 5;
/// On boards of this size and up, each player gets two marks instead of one. Two marks never complete a line.
const LARGE_BOARD: u8 = 9;

/// Draws an opening. It may favour one seat, which is fair because each player has that seat once.
pub(super) fn random(size: u8, rng: &mut impl Rng) -> Vec<Coord> {
    let margin = size.saturating_sub(CENTRE_SIZE).div_ceil(2);
    let span = margin..size - margin;
    let mut cells: Vec<_> = span.clone().flat_map(|row| span.clone().map(move |col| Coord { row, col })).collect();
    cells.shuffle(rng);
    cells.truncate(if size < LARGE_BOARD { 2 } else { 4 });
    cells
}
