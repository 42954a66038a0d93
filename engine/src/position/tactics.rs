//! What follows from the threats on the board, with no search. All of it is certain, never a guess.

use super::{Cell, CellSet, Position};
use crate::pattern::Pattern;
use crate::shape::Threat;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum TacticalState {
    /// The side to move wins in this many plies, beginning at this cell.
    Wins(i32, Cell),
    /// The other side has two cells that win, of which this is one.
    Loses(Cell),
    Full,
    /// The other side would win at this cell.
    MustBlock(Cell),
    /// The other side is about to make something unstoppable.
    Threatened,
    Quiet,
}

impl Position<'_> {
    pub(crate) fn tactical_state(&self) -> TacticalState {
        let (side_to_move, opponent) = (self.side_to_move(), self.opponent());
        let first = |side, threat| {
            (self.threat_count(side, threat) > 0).then(|| self.threat_cells(side, threat).iter().next())?
        };
        if let Some(cell) = first(side_to_move, Threat::Five) {
            TacticalState::Wins(1, cell)
        } else if let Some(cell) = first(opponent, Threat::Five) {
            if self.threat_count(opponent, Threat::Five) > 1 {
                TacticalState::Loses(cell)
            } else {
                TacticalState::MustBlock(cell)
            }
        } else if let Some(cell) = first(side_to_move, Threat::Unstoppable) {
            TacticalState::Wins(3, cell)
        } else if self.threat_count(opponent, Threat::Four) == 0
            && let Some(cell) = first(side_to_move, Threat::Fork)
        {
            // One mark cannot stop both lines, and the other side has no four to gain time with.
            TacticalState::Wins(5, cell)
        } else if self.threat_count(opponent, Threat::Unstoppable) > 0 {
            TacticalState::Threatened
        } else if self.empty_count() == 0 {
            TacticalState::Full
        } else {
            TacticalState::Quiet
        }
    }

    /// Where the other side threatens to make something unstoppable: the block to make when none will do.
    pub(crate) fn unstoppable_cell(&self) -> Option<Cell> {
        self.threat_cells(self.opponent(), Threat::Unstoppable).iter().next()
    }

    /// When threatened, every move that does not lose at once: one that spoils all the threats, or a four.
    pub(crate) fn defences(&mut self) -> CellSet {
        let mut blocks = self.empty();
        for threat in self.threat_cells(self.opponent(), Threat::Unstoppable).iter() {
            blocks = self.blocks_of(threat, &blocks);
        }
        blocks.combine(&self.threat_cells(self.side_to_move(), Threat::Four), |a, b| a | b)
    }

    fn blocks_of(&mut self, threat: Cell, among: &CellSet) -> CellSet {
        let (side, content) = (self.opponent(), 1 << self.side_to_move());
        let shape = self.state().shapes[usize::from(threat)][side];
        let mut blocks: CellSet = [threat].into_iter().filter(|&cell| among.contains(cell)).collect();
        for (slot, shift) in self.slots[usize::from(threat)].into_iter().zip([0, 4, 8, 12]) {
            if shape >> shift & 0xF < Pattern::Four as u16 {
                continue;
            }
            let line = self.lines[usize::from(slot.line)];
            for (cell, index) in slot
                .empty_cells(threat, line, self.patterns.reach())
                .filter(|&(cell, _)| cell != threat && among.contains(cell))
            {
                let pattern = self.patterns.at(line | content << (2 * index), slot.index.into()) >> (4 * side) & 0xF;
                let blocked_shape = shape & !(0xF << shift) | u16::from(pattern) << shift;
                if !self.classes[usize::from(blocked_shape)].has(Threat::Unstoppable) {
                    blocks.toggle(cell);
                }
            }
        }
        blocks
    }

    /// Whether the mover's pattern at `cell` is `least` or better on a line that `other` is on too, within reach.
    pub(crate) fn builds_on(&self, cell: Cell, other: Cell, least: Pattern) -> bool {
        let shape = self.state().shapes[usize::from(cell)][self.side_to_move()];
        let pairs = self.slots[usize::from(cell)].iter().zip(&self.slots[usize::from(other)]);
        pairs.zip([0, 4, 8, 12]).any(|((ours, theirs), shift)| {
            let is_near =
                ours.line == theirs.line && u32::from(ours.index.abs_diff(theirs.index)) <= self.patterns.reach();
            is_near && shape >> shift & 0xF >= least as u16
        })
    }
}
