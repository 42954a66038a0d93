//! The bitboard of every row, column and diagonal, and where each cell lies in the four that pass through it.

use oxo_rules::Coord;

use super::{Cell, MAX_CELLS};
use crate::line_bits::{LineBits, PADDING, WALL};

pub(super) struct Lines {
    /// Each of the four directions has a block of 64.
    bits: [LineBits; 256],
    slots: [[LineSlot; 4]; MAX_CELLS],
}

impl Lines {
    /// The lines of a board of this size, given the content of each cell in order.
    pub(super) fn new(size: u8, cells: impl Iterator<Item = (Coord, u64)>) -> Self {
        let mut lines = Self { bits: [u64::MAX; _], slots: [[LineSlot::default(); 4]; _] };
        for (cell, (at, content)) in (0..).zip(cells) {
            lines.slots[usize::from(cell)] = LineSlot::through(at, size.into());
            lines.toggle(cell, WALL ^ content);
        }
        lines
    }

    /// Adds a cell's two-bit content to its four lines, or removes it.
    #[inline(always)]
    pub(super) fn toggle(&mut self, cell: Cell, content: u64) {
        for slot in self.slots(cell) {
            self.bits[usize::from(slot.line)] ^= content << (2 * slot.index);
        }
    }

    /// The slots of a cell in its row, its column and its two diagonals.
    #[inline(always)]
    pub(super) fn slots(&self, cell: Cell) -> [LineSlot; 4] {
        self.slots[usize::from(cell)]
    }

    /// The line that a slot lies in.
    #[inline(always)]
    pub(super) fn of(&self, slot: LineSlot) -> LineBits {
        self.bits[usize::from(slot.line)]
    }
}

/// The location of a cell in the bitboard of one row, column or diagonal.
#[derive(Clone, Copy, Default)]
pub(super) struct LineSlot {
    /// The index of the line in [`Lines::bits`].
    pub line: u8,
    /// The index of the cell within the line, including the padding.
    pub index: u8,
    /// The difference between the [`Cell`] indices of neighbours on this line.
    stride: u16,
}

impl LineSlot {
    fn through(Coord { row, col }: Coord, size: u16) -> [Self; 4] {
        let slot = |line, index, stride| Self { line, index: index + PADDING as u8, stride };
        let falling = 128 + size as u8 + row - col;
        [
            slot(row, col, 1),
            slot(64 + col, row, size),
            slot(falling, row, size + 1),
            slot(192 + row + col, row, size - 1),
        ]
    }

    /// The empty cells of `line` within `reach` of `cell`, each with its index in the line.
    #[inline(always)]
    pub(super) fn empty_cells(self, cell: Cell, line: LineBits, reach: u32) -> impl Iterator<Item = (Cell, u32)> {
        let own = u32::from(self.index);
        let window = u64::MAX << (2 * own.saturating_sub(reach)) & u64::MAX >> 62_u32.saturating_sub(2 * (own + reach));
        let mut empty = !(line | line >> 1) & 0x5555_5555_5555_5555 & window;
        std::iter::from_fn(move || {
            let index = (empty != 0).then(|| empty.trailing_zeros() / 2)?;
            empty &= empty - 1;
            Some((cell + index as u16 * self.stride - own as u16 * self.stride, index))
        })
    }
}
