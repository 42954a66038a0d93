//! What follows from the threats on the board, with no search. All of it is certain, never a guess.

use super::{Cell, Cells, Position};
use crate::pattern::Pattern;
use crate::shape::Threat;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Outlook {
    /// The side to move wins in this many plies, beginning at this cell.
    Wins(i32, Cell),
    /// The other side has two cells that win, of which this is one.
    Loses(Cell),
    Full,
    /// The other side would win at this cell.
    MustBlock(Cell),
    /// The other side is about to make something unstoppable.
    Threatened,
    Free,
}

impl Position<'_> {
    pub(crate) fn outlook(&self) -> Outlook {
        let (mover, waiter) = (self.mover(), self.waiter());
        let first = |side, threat| (self.count(side, threat) > 0).then(|| self.cells(side, threat).iter().next())?;
        if let Some(cell) = first(mover, Threat::Five) {
            Outlook::Wins(1, cell)
        } else if let Some(cell) = first(waiter, Threat::Five) {
            if self.count(waiter, Threat::Five) > 1 { Outlook::Loses(cell) } else { Outlook::MustBlock(cell) }
        } else if let Some(cell) = first(mover, Threat::Unstoppable) {
            Outlook::Wins(3, cell)
        } else if self.count(waiter, Threat::Four) == 0
            && let Some(cell) = first(mover, Threat::Fork)
        {
            // One mark cannot stop both lines, and the other side has no four to gain time with.
            Outlook::Wins(5, cell)
        } else if self.count(waiter, Threat::Unstoppable) > 0 {
            Outlook::Threatened
        } else if self.empty_count() == 0 {
            Outlook::Full
        } else {
            Outlook::Free
        }
    }

    /// Where the other side threatens to make something unstoppable: the block to make when none will do.
    pub(crate) fn unstoppable_cell(&self) -> Option<Cell> {
        self.cells(self.waiter(), Threat::Unstoppable).iter().next()
    }

    /// When threatened, every move that does not lose at once: one that spoils all the threats, or a four.
    pub(crate) fn defences(&mut self) -> Cells {
        let mut spoilers = self.empty();
        for threat in self.cells(self.waiter(), Threat::Unstoppable).iter() {
            spoilers = self.spoilers_of(threat, &spoilers);
        }
        spoilers.combine(&self.cells(self.mover(), Threat::Four), |a, b| a | b)
    }

    fn spoilers_of(&mut self, threat: Cell, among: &Cells) -> Cells {
        let (side, content) = (self.waiter(), 1 << self.mover());
        let shape = self.frame().shapes[usize::from(threat)][side];
        let mut spoilers: Cells = [threat].into_iter().filter(|&cell| among.contains(cell)).collect();
        for (ray, shift) in self.rays[usize::from(threat)].into_iter().zip([0, 4, 8, 12]) {
            if shape >> shift & 0xF < Pattern::Four as u16 {
                continue;
            }
            let line = self.lines[usize::from(ray.line)];
            for (cell, place) in ray
                .empty_cells(threat, line, self.patterns.reach())
                .filter(|&(cell, _)| cell != threat && among.contains(cell))
            {
                let pattern = self.patterns.at(line | content << (2 * place), ray.place.into()) >> (4 * side) & 0xF;
                let spoilt = shape & !(0xF << shift) | u16::from(pattern) << shift;
                if !self.kinds[usize::from(spoilt)].has(Threat::Unstoppable) {
                    spoilers.toggle(cell);
                }
            }
        }
        spoilers
    }

    /// Whether the mover's pattern at `cell` is `least` or better on a line that `other` is on too, within reach.
    pub(crate) fn builds_on(&self, cell: Cell, other: Cell, least: Pattern) -> bool {
        let shape = self.frame().shapes[usize::from(cell)][self.mover()];
        let pairs = self.rays[usize::from(cell)].iter().zip(&self.rays[usize::from(other)]);
        pairs.zip([0, 4, 8, 12]).any(|((ours, theirs), shift)| {
            let is_near =
                ours.line == theirs.line && u32::from(ours.place.abs_diff(theirs.place)) <= self.patterns.reach();
            is_near && shape >> shift & 0xF >= least as u16
        })
    }
}
