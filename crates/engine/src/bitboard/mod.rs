//! The search of games whose position fits into a few machine words: four in a row with gravity, and Ultimate.
//!
//! Each game is one file that implements [`Bitboard`], with a hand-written evaluation. `alpha_beta` searches any of
//! them, and `deepening` drives it.

mod alpha_beta;
mod game;
mod gravity;
#[cfg(test)]
mod tests;
mod ultimate;
mod ultimate_evaluation;

use std::num::NonZeroUsize;

use oxo_rules::Position;

pub(crate) use gravity::Gravity;
pub(crate) use ultimate::Ultimate;

use crate::analysis::Request;
use crate::deepening::{Plan, RootLine, deepen, search_on_threads};
use crate::transposition::TranspositionTable;
use alpha_beta::Search;
use game::Bitboard;

/// The best lines from `board`, which stands for `position`.
pub(crate) fn search(
    board: impl Bitboard + Sync,
    position: &Position,
    request: Request<'_>,
    table: &TranspositionTable,
    threads: NonZeroUsize,
) -> Vec<RootLine> {
    search_on_threads(threads, Plan::new(position, request, |_| true), request, |task| {
        deepen(&mut Search::new(board, table, task.budget, task.seed), task)
    })
}
