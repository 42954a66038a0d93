//! A node's moves, likeliest first.

use std::ops::Range;

use super::Search;
use crate::move_ordering::Setting;
use crate::position::{Cell, Cells};

#[derive(Clone, Copy)]
pub(super) struct Scored {
    pub score: i32,
    pub cell: Cell,
}

/// History is kept within this, in the units of a move's score.
const HISTORY_LIMIT: i32 = 1500;

impl Search<'_> {
    /// The empty cells that share a line with a mark, or all of them if none does.
    pub(super) fn cells_in_contact(&self) -> Cells {
        Some(self.position.in_contact()).filter(|cells| *cells != Cells::default()).unwrap_or(self.position.empty())
    }

    /// Adds a list to [`Search::moves`], which the caller truncates again.
    pub(super) fn list(&mut self, cells: Cells) -> Range<usize> {
        let (start, network, history) =
            (self.moves.len(), self.position.network(), &self.history[self.position.mover()]);
        let setting = Setting::of(&self.position);
        for cell in cells.iter() {
            self.moves
                .push(Scored { score: setting.score(network, cell) + i32::from(history[usize::from(cell)]), cell });
        }
        start..self.moves.len()
    }

    /// Takes the best that is left. Most nodes need only a few, so sorting them all would be wasted.
    pub(super) fn pick(&mut self, list: &mut Range<usize>) -> Option<Scored> {
        let rest = &mut self.moves[list.clone()];
        let top = rest.iter().map(|it| it.score).max()?;
        rest.swap(0, rest.iter().position(|it| it.score == top)?);
        list.next().map(|index| self.moves[index])
    }

    pub(super) fn reward(&mut self, cell: Cell, bonus: i32) {
        let entry = &mut self.history[self.position.mover()][usize::from(cell)];
        *entry += (bonus - i32::from(*entry) * bonus.abs() / HISTORY_LIMIT) as i16;
    }
}
