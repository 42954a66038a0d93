//! Move generation and ordering for one node, by the static scores of `move_ordering` plus the history heuristic.

use std::ops::Range;

use super::Search;
use crate::move_ordering::MoveScorer;
use crate::position::{Cell, CellSet};

#[derive(Clone, Copy)]
pub(super) struct ScoredMove {
    pub score: i32,
    pub cell: Cell,
}

/// The bound on a history value, in the units of a move's score.
const HISTORY_LIMIT: i32 = 1500;

impl Search<'_> {
    /// The moves to search in a quiet position: the cells near marks, or all empty cells if there are none.
    pub(super) fn candidate_cells(&self) -> CellSet {
        let connected = self.position.connected_cells();
        if connected == CellSet::default() { self.position.empty() } else { connected }
    }

    /// Scores `cells` and pushes them on [`Search::moves`]. Returns their range, which the caller must pop again.
    pub(super) fn generate_moves(&mut self, cells: CellSet) -> Range<usize> {
        let start = self.moves.len();
        let network = self.position.network();
        let history = &self.history[self.position.side_to_move()];
        let scorer = MoveScorer::new(&self.position);
        for cell in cells.iter() {
            let score = scorer.score(network, cell) + i32::from(history[usize::from(cell)]);
            self.moves.push(ScoredMove { score, cell });
        }
        start..self.moves.len()
    }

    /// Removes the best remaining move from `list`. Most nodes need only a few moves, so a full sort would be wasted.
    pub(super) fn pick_best(&mut self, list: &mut Range<usize>) -> Option<ScoredMove> {
        let rest = &mut self.moves[list.clone()];
        let top = rest.iter().map(|it| it.score).max()?;
        rest.swap(0, rest.iter().position(|it| it.score == top)?);
        list.next().map(|index| self.moves[index])
    }

    /// Adds `bonus` to the cell's history value, scaled down as the value nears [`HISTORY_LIMIT`].
    pub(super) fn update_history(&mut self, cell: Cell, bonus: i32) {
        let entry = &mut self.history[self.position.side_to_move()][usize::from(cell)];
        *entry += (bonus - i32::from(*entry) * bonus.abs() / HISTORY_LIMIT) as i16;
    }
}
