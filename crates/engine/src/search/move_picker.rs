//! Move ordering for one node, by the network's scores plus the bonuses from `history`.

use std::ops::Range;

use super::Search;
use crate::network::vectorised;
use crate::position::{Cell, CellSet};

#[derive(Clone, Copy)]
pub(super) struct ScoredMove {
    pub score: i32,
    pub cell: Cell,
}

/// The moves of all nodes from the root to the current one. Each is packed into one number, with its cell in the low
/// [`CELL_BITS`], so that the best is simply the largest.
#[derive(Default)]
pub(super) struct MoveStack(Vec<i32>);

const CELL_BITS: u32 = 9;

impl MoveStack {
    pub(super) fn get(&self, index: usize) -> ScoredMove {
        ScoredMove { score: self.0[index] >> CELL_BITS, cell: self.0[index] as Cell % (1 << CELL_BITS) }
    }

    /// Pops the list that began at `start`.
    pub(super) fn truncate(&mut self, start: usize) {
        self.0.truncate(start);
    }
}

impl Search<'_> {
    /// Scores `cells` and pushes them on [`Search::moves`]. Returns their range, which the caller must pop again.
    pub(super) fn generate_moves(&mut self, cells: CellSet) -> Range<usize> {
        let (start, moves, bonus) = (self.moves.0.len(), &mut self.moves.0, self.history.bonuses(&self.position));
        self.position
            .score_moves(cells, |cell, score| moves.push((score + bonus(cell)) << CELL_BITS | i32::from(cell)));
        start..self.moves.0.len()
    }

    /// Removes the best remaining move from `list`. Most nodes need only a few moves, so a full sort would be wasted.
    pub(super) fn pick_best(&mut self, list: &mut Range<usize>) -> Option<ScoredMove> {
        let rest = &mut self.moves.0[list.clone()];
        let first = *rest.first()?;
        // Swapping by value needs no search for the best move's index, so both loops are vectorised.
        rest[0] = vectorised(
            self.position.instructions(),
            #[inline(always)]
            || {
                let best = rest.iter().fold(first, |best, &it| best.max(it));
                rest.iter_mut().for_each(|it| *it = if *it == best { first } else { *it });
                best
            },
        );
        list.next().map(|index| self.moves.get(index))
    }
}
