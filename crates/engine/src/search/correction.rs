//! Correction history: how far the network's evaluation has been from the search's score after each move.
//!
//! The network tends to misjudge the same move in the same way all through a search. So the evaluation of a position is
//! moved by the errors that were seen after its last two moves.

use super::history::recent_moves;
use crate::position::{MAX_CELLS, PatternBoard};

/// The bound on an entry, and the most that one node adds to it.
const LIMIT: i32 = 8192;
const MAX_CHANGE: i32 = 1024;
/// A larger error than this counts as no more, because it is due to a tactic that seldom recurs.
const MAX_ERROR: i32 = 200;
/// A deeper search than this counts as no more.
const MAX_WEIGHT: i32 = 12;
/// The units of an entry for each point of evaluation.
const UNITS_PER_POINT: i32 = 128;

/// For each side to move, an entry for each last move, and one for each move before that.
pub(super) struct Corrections([[[i16; MAX_CELLS + 1]; 2]; 2]);

impl Corrections {
    pub(super) fn new() -> Self {
        Self([[[0; MAX_CELLS + 1]; 2]; 2])
    }

    /// The points to add to the position's evaluation.
    pub(super) fn of(&self, position: &PatternBoard<'_>) -> i32 {
        let tables = self.0[position.side_to_move()].iter().zip(recent_moves(position));
        tables.map(|(table, index)| i32::from(table[index])).sum::<i32>() / UNITS_PER_POINT
    }

    /// Records that a search of this many plies came out `error` points above the corrected evaluation.
    pub(super) fn learn(&mut self, position: &PatternBoard<'_>, error: i32, plies: i32) {
        let change = (error.clamp(-MAX_ERROR, MAX_ERROR) * (plies + 1).min(MAX_WEIGHT)).clamp(-MAX_CHANGE, MAX_CHANGE);
        for (table, index) in self.0[position.side_to_move()].iter_mut().zip(recent_moves(position)) {
            table[index] += (change - i32::from(table[index]) * change.abs() / LIMIT) as i16;
        }
    }
}
