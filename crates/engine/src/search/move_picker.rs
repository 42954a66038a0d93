//! Move ordering for one node, by the network's scores plus the history heuristic.

use std::ops::Range;

use super::Search;
use crate::position::{Cell, CellSet};

#[derive(Clone, Copy)]
pub(super) struct ScoredMove {
    pub score: i32,
    pub cell: Cell,
}

/// The moves of all nodes from the root to the current one. The scores have a vector of their own, in which the best is
/// found with vector instructions.
#[derive(Default)]
pub(super) struct MoveStack {
    scores: Vec<i32>,
    cells: Vec<Cell>,
}

/// The bound on a history value, in the units of a move's score.
const HISTORY_LIMIT: i32 = 1500;

impl MoveStack {
    /// Removes the best remaining move from `list`. Most nodes need only a few moves, so a full sort would be wasted.
    pub(super) fn pick_best(&mut self, list: &mut Range<usize>) -> Option<ScoredMove> {
        let rest = &self.scores[list.clone()];
        let score = rest.iter().copied().max()?;
        let index = list.start + rest.iter().position(|&it| it == score)?;
        self.scores.swap(list.start, index);
        self.cells.swap(list.start, index);
        list.next().map(|index| ScoredMove { score, cell: self.cells[index] })
    }

    pub(super) fn cell(&self, index: usize) -> Cell {
        self.cells[index]
    }

    /// Pops the list that began at `start`.
    pub(super) fn truncate(&mut self, start: usize) {
        self.scores.truncate(start);
        self.cells.truncate(start);
    }
}

impl Search<'_> {
    /// Scores `cells` and pushes them on [`Search::moves`]. Returns their range, which the caller must pop again.
    pub(super) fn generate_moves(&mut self, cells: CellSet) -> Range<usize> {
        let (start, history) = (self.moves.cells.len(), &self.history[self.position.side_to_move()]);
        self.position.score_moves(cells, &mut self.moves.cells, &mut self.moves.scores);
        for (score, &cell) in self.moves.scores[start..].iter_mut().zip(&self.moves.cells[start..]) {
            *score += i32::from(history[usize::from(cell)]);
        }
        start..self.moves.cells.len()
    }

    /// Adds `bonus` to the cell's history value, scaled down as the value nears [`HISTORY_LIMIT`].
    pub(super) fn update_history(&mut self, cell: Cell, bonus: i32) {
        let entry = &mut self.history[self.position.side_to_move()][usize::from(cell)];
        *entry += (bonus - i32::from(*entry) * bonus.abs() / HISTORY_LIMIT) as i16;
    }
}
