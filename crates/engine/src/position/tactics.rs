//! Static tactics: the wins, losses and forced moves that follow from the threats on the board.
//!
//! These need no search, and are exact. The search relies on that when it reports a proof.

use super::{Cell, CellSet, PatternBoard};
use crate::pattern::Pattern;
use crate::shape::Threat;

/// What the threats on the board mean for the side to move.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum TacticalState {
    /// It wins in this many plies, starting at this cell.
    Wins(i32, Cell),
    /// The opponent wins at this cell, which is forbidden to the side to move or is one of two.
    Loses(Cell),
    /// The board is full, so the game is drawn. In Renju this also stands for a board that is too full to judge.
    Full,
    /// The opponent would win at this cell, so it is the only move.
    MustBlock(Cell),
    /// The opponent threatens to make an open four or a double four. See [`PatternBoard::defences`].
    Threatened,
    /// Nothing is forced.
    Quiet,
}

impl PatternBoard<'_> {
    pub(crate) fn tactical_state(&self) -> TacticalState {
        let (side_to_move, opponent) = (self.side_to_move(), self.opponent());
        let first = |side, threat| {
            (self.threat_count(side, threat) > 0).then(|| self.threat_cells(side, threat).iter().next())?
        };
        if let Some(cell) = first(side_to_move, Threat::Five) {
            TacticalState::Wins(1, cell)
        } else if self.may_run_out_of_moves() {
            TacticalState::Full
        } else if let Some(cell) = first(opponent, Threat::Five) {
            if self.threat_count(opponent, Threat::Five) > 1 || !self.is_allowed(cell) {
                TacticalState::Loses(cell)
            } else {
                TacticalState::MustBlock(cell)
            }
        } else if self.threat_count(side_to_move, Threat::Unstoppable) > 0
            && let Some(cell) =
                self.threat_cells(side_to_move, Threat::Unstoppable).iter().find(|&it| self.is_allowed(it))
        {
            TacticalState::Wins(3, cell)
        } else if self.threat_count(opponent, Threat::Four) == 0
            && !self.is_restricted(side_to_move)
            && let Some(cell) = first(side_to_move, Threat::Fork)
        {
            // One mark cannot block both lines, and the opponent has no four with which to gain a tempo. A side with
            // forbidden points gets no such shortcut, because the fork or the move after it may be one of them.
            TacticalState::Wins(5, cell)
        } else if self.threat_count(opponent, Threat::Unstoppable) > 0 && self.unstoppable_cell().is_some() {
            TacticalState::Threatened
        } else if self.empty_count() == 0 {
            TacticalState::Full
        } else {
            TacticalState::Quiet
        }
    }

    /// A cell where the opponent would make an unstoppable threat. It is the move to play when every defence loses.
    pub(crate) fn unstoppable_cell(&self) -> Option<Cell> {
        let opponent = self.opponent();
        self.threat_cells(opponent, Threat::Unstoppable).iter().find(|&cell| self.stays_allowed(cell, opponent))
    }

    /// In a threatened position, every move that does not lose at once: those that block all threats, and own fours.
    /// Some of them may be forbidden.
    pub(crate) fn defences(&self) -> CellSet {
        let mut blocks = self.empty();
        for threat in self.threat_cells(self.opponent(), Threat::Unstoppable).iter() {
            if self.stays_allowed(threat, self.opponent()) {
                blocks = self.blocks_of(threat, &blocks);
            }
        }
        blocks.combine(&self.threat_cells(self.side_to_move(), Threat::Four), |a, b| a | b)
    }

    /// The cells of `among` after which the opponent's mark at `threat` would not be unstoppable.
    fn blocks_of(&self, threat: Cell, among: &CellSet) -> CellSet {
        let (side, content) = (self.opponent(), 1 << self.side_to_move());
        let shape = self.threats.shape(threat, side);
        let mut blocks: CellSet = [threat].into_iter().filter(|&cell| among.contains(cell)).collect();
        for (slot, shift) in self.lines.slots(threat).into_iter().zip([0, 4, 8, 12]) {
            if shape >> shift & 0xF < Pattern::Four as u16 {
                continue;
            }
            let line = self.lines.of(slot);
            for (cell, index) in slot
                .empty_cells(threat, line, self.patterns.reach())
                .filter(|&(cell, _)| cell != threat && among.contains(cell))
            {
                let pattern = self.patterns.at(line | content << (2 * index), slot.index.into()) >> (4 * side) & 0xF;
                let blocked_shape = shape & !(0xF << shift) | u16::from(pattern) << shift;
                if !self.threats.threats_of(blocked_shape).has(Threat::Unstoppable) {
                    blocks.toggle(cell);
                }
            }
        }
        blocks
    }

    /// Whether `cell` is within reach of `other` on a line where the side to move would make `least` or better.
    pub(crate) fn builds_on(&self, cell: Cell, other: Cell, least: Pattern) -> bool {
        let shape = self.threats.shape(cell, self.side_to_move());
        let pairs = self.lines.slots(cell).into_iter().zip(self.lines.slots(other));
        pairs.zip([0, 4, 8, 12]).any(|((ours, theirs), shift)| {
            let is_near =
                ours.line == theirs.line && u32::from(ours.index.abs_diff(theirs.index)) <= self.patterns.reach();
            is_near && shape >> shift & 0xF >= least as u16
        })
    }
}
