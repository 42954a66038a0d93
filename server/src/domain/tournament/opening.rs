//! Random opening moves, from which both games of a pairing start.

use oxo_rules::{Action, Coord, Position, Ruleset, Seat};
use rand::Rng;
use rand::seq::SliceRandom;

/// The opening's marks fall in a square of at most this width in the centre of the board, where the rules allow.
const CENTRE_SIZE: u8 = 5;
/// On boards of this size and up, each player gets two marks instead of one. Two marks never complete a line.
const LARGE_BOARD: u8 = 9;

/// Draws an opening. It may favour one seat, which is fair because each player has that seat once. It stops early if
/// the opening rule asks for a choice, which is left to the players.
pub(super) fn random(ruleset: &Ruleset, rng: &mut impl Rng) -> Vec<Coord> {
    let (mut position, size) = (Position::new(ruleset.clone(), Seat::FIRST), ruleset.rules().size());
    let is_central = |index: u8, count: u8| {
        let margin = count.saturating_sub(CENTRE_SIZE).div_ceil(2);
        (margin..count - margin).contains(&index)
    };
    let draw = || {
        let cell = |action| if let Action::Place(at) = action { Some(at) } else { None };
        let mut cells = Vec::from_iter(position.legal_actions().into_iter().filter_map(cell));
        cells.shuffle(rng);
        let at = cells.into_iter().max_by_key(|at| (is_central(at.col, size), is_central(at.row, ruleset.rows())))?;
        position.apply(Action::Place(at)).ok().map(|()| at)
    };
    std::iter::from_fn(draw).take(if size < LARGE_BOARD { 2 } else { 4 }).collect()
}
