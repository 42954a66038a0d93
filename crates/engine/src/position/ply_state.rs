//! The part of a position that is copied for each move, and its incremental update.

use super::{Cell, CellSet, MAX_CELLS};
use crate::shape::{Shape, THREAT_COUNT, Threat, Threats};

/// Everything that a move changes, except for the line bitboards. Each array of two is indexed by side.
#[derive(Clone, Copy)]
pub(super) struct PlyState {
    /// The shape that each side would make in each cell.
    pub shapes: [[Shape; 2]; MAX_CELLS],
    /// For each kind of threat, the cells where the side would make it.
    pub threats: [[CellSet; THREAT_COUNT]; 2],
    /// The size of each set in `threats`. It is not kept for [`Threat::Connected`], where nothing needs it.
    pub counts: [[u16; THREAT_COUNT]; 2],
    pub empty: CellSet,
    pub empty_count: u16,
    pub hash: u64,
    /// The last move, and then the one before it.
    pub last_moves: [Cell; 2],
}

/// A cell whose shape has changed for one side.
#[derive(Clone, Copy, Default)]
pub(super) struct ShapeChange {
    pub cell: Cell,
    pub old: Shape,
    pub new: Shape,
}

/// The shape changes of one move for one side. Its fixed capacity covers every cell on four lines.
#[derive(Clone, Copy)]
pub(super) struct ChangeList {
    list: [ShapeChange; 128],
    count: usize,
}

impl ChangeList {
    pub(super) fn new() -> Self {
        Self { list: [ShapeChange::default(); _], count: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Records the change unless the shapes are equal. It always writes the entry, which avoids a branch.
    #[inline(always)]
    pub(super) fn add(&mut self, cell: Cell, old: Shape, new: Shape) {
        self.list[self.count % self.list.len()] = ShapeChange { cell, old, new };
        self.count += usize::from(old != new);
    }

    pub(super) fn as_slice(&self) -> &[ShapeChange] {
        &self.list[..self.count]
    }
}

impl PlyState {
    /// Updates the side's threat sets for these changes.
    #[inline(always)]
    pub(super) fn apply_changes(
        &mut self,
        side: usize,
        changes: &[ShapeChange],
        threats_of_shape: &[Threats; 1 << 16],
    ) {
        const CONNECTED: usize = Threat::Connected as usize;
        let threats = &mut self.threats[side];
        let counts = &mut self.counts[side];
        for &ShapeChange { cell, old, new } in changes {
            let (old, new) = (threats_of_shape[usize::from(old)], threats_of_shape[usize::from(new)]);
            let mut changed = old.0 ^ new.0;
            threats[CONNECTED].toggle_if(changed >> CONNECTED != 0, cell);
            changed &= (1 << CONNECTED) - 1;
            while changed != 0 {
                let threat = changed.trailing_zeros() as usize;
                threats[threat].toggle(cell);
                counts[threat] = counts[threat] + 2 * u16::from(new.0 >> threat & 1) - 1;
                changed &= changed - 1;
            }
        }
    }
}
