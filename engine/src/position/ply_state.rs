//! All that a move changes, apart from the lines themselves.

use super::{Cell, Cells, MAX_CELLS};
use crate::network::{Network, Sums};
use crate::shape::{Kind, Threat};
use crate::shape::{Shape, THREATS};

/// Indexed by side, where it is by side. Side 0 moves at the root.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub shapes: [[Shape; 2]; MAX_CELLS],
    pub threats: [[Cells; THREATS]; 2],
    /// How many cells each set has. Nobody asks that of [`Threat::Contact`], so it is not kept.
    pub counts: [[u16; THREATS]; 2],
    pub sums: [Sums; 2],
    pub empty: Cells,
    pub empty_count: u16,
    pub hash: u64,
    /// The last move, and the one before.
    pub recent: [Cell; 2],
}

/// A cell whose shape has changed for one side.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub cell: Cell,
    pub old: Shape,
    pub new: Shape,
}

/// Has room for every cell on four lines.
#[derive(Clone, Copy)]
pub(super) struct Changes {
    list: [Change; 128],
    count: usize,
}

impl Changes {
    pub(super) fn new() -> Self {
        Self { list: [Change::default(); _], count: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds nothing if the shapes are equal.
    #[inline(always)]
    pub(super) fn add(&mut self, cell: Cell, old: Shape, new: Shape) {
        self.list[self.count % self.list.len()] = Change { cell, old, new };
        self.count += usize::from(old != new);
    }

    pub(super) fn as_slice(&self) -> &[Change] {
        &self.list[..self.count]
    }
}

impl Frame {
    /// Brings the side's sets, and with a network its sums, in line with its shapes.
    #[inline(always)]
    pub(super) fn follow(
        &mut self,
        side: usize,
        changes: &[Change],
        kinds: &[Kind; 1 << 16],
        network: Option<&Network>,
    ) {
        const CONTACT: usize = Threat::Contact as usize;
        let (threats, counts, mut sums) = (&mut self.threats[side], &mut self.counts[side], self.sums[side]);
        for &Change { cell, old, new } in changes {
            let (old, new) = (kinds[usize::from(old)], kinds[usize::from(new)]);
            if let Some(network) = network {
                network.update(&mut sums, old, new);
            }
            let mut changed = old.threats ^ new.threats;
            threats[CONTACT].toggle_if(changed >> CONTACT != 0, cell);
            changed &= (1 << CONTACT) - 1;
            while changed != 0 {
                let threat = changed.trailing_zeros() as usize;
                threats[threat].toggle(cell);
                counts[threat] = counts[threat] + 2 * u16::from(new.threats >> threat & 1) - 1;
                changed &= changed - 1;
            }
        }
        self.sums[side] = sums;
    }
}
