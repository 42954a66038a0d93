//! Maps each cell to the four line bitboards that pass through it.

use oxo_rules::Coord;

use super::Cell;
use crate::line_bits::{LineBits, PADDING};

/// The location of a cell in the bitboard of one row, column or diagonal.
#[derive(Clone, Copy)]
pub(super) struct LineSlot {
    /// The index of the line in `PatternBoard::lines`. Each of the four directions has a block of 64.
    pub line: u8,
    /// The index of the cell within the line, including the padding.
    pub index: u8,
    /// The difference between the [`Cell`] indices of neighbours on this line.
    stride: u16,
}

impl LineSlot {
    /// The slots of a cell in its row, its column and its two diagonals.
    pub(super) fn through(Coord { row, col }: Coord, size: u16) -> [Self; 4] {
        let slot = |line, index, stride| Self { line, index: index + PADDING as u8, stride };
        let falling = 128 + size as u8 + row - col;
        [
            slot(row, col, 1),
            slot(64 + col, row, size),
            slot(falling, row, size + 1),
            slot(192 + row + col, row, size - 1),
        ]
    }

    /// Shifts a cell's two-bit content to this slot.
    pub(super) fn bits(self, content: u64) -> LineBits {
        content << (2 * self.index)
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
