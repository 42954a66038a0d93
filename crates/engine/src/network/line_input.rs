//! The network's inputs: which row of its first layer stands for one line through an empty cell.
//!
//! In five in a row, the input is the *window* of four cells on each side. Each half has one of the 57 forms that
//! `line_bits` describes, and their order does not matter. For any other K, the input is both players' patterns.

use crate::line_bits::{HalfForms, LineBits};

type Halves = HalfForms<256>;

/// The cells on each side of the centre that a window holds.
pub(crate) const WINDOW_REACH: u32 = Halves::REACH;
const HALVES: usize = Halves::COUNT;
/// The number of different windows, which is also enough for every pair of patterns.
pub const WINDOWS: usize = HALVES * (HALVES + 1) / 2;
/// The rows of the first layer: the windows of rows and columns, those of diagonals, and then [`OCCUPIED`].
pub const LINE_ROWS: usize = 2 * WINDOWS + 1;

/// A cell's input: for each of its four lines, the index of a row of the first layer in 16 bits.
#[derive(Clone, Copy, PartialEq, Default)]
pub struct CellInput(u64);

/// The input of a cell that has a mark. Its row is all zeros, so it adds nothing to the evaluation.
pub(crate) const OCCUPIED: CellInput = CellInput((LINE_ROWS as u64 - 1) * 0x0001_0001_0001_0001);

impl CellInput {
    /// The row for the line in this direction, from 0 to 3.
    #[inline(always)]
    pub fn row(self, direction: usize) -> usize {
        (self.0 >> (16 * direction)) as u16 as usize
    }

    /// The same input with another window or pair of patterns in one direction. Directions 2 and 3 are the diagonals.
    #[inline(always)]
    pub(crate) fn with(self, direction: usize, line: u16) -> Self {
        let row = u64::from(line) + (direction / 2 * WINDOWS) as u64;
        Self(self.0 & !(0xFFFF << (16 * direction)) | row << (16 * direction))
    }
}

/// The forms as each side sees them.
static FORMS: [Halves; 2] = [Halves::new(0), Halves::new(1)];

/// The window that each pair of forms makes. The table is wider than it must be, so that no index needs a check.
static WINDOW_OF_FORMS: [[u16; 64]; 64] = {
    let (mut table, mut index) = ([[0; 64]; 64], 0);
    while index < HALVES * HALVES {
        let (a, b) = (index / HALVES, index % HALVES);
        table[a][b] = if a > b { a * (a + 1) / 2 + b } else { b * (b + 1) / 2 + a } as u16;
        index += 1;
    }
    table
};

/// The window around `index` in `line`, as `side` sees it.
#[inline(always)]
pub(crate) fn window(line: LineBits, index: u32, side: usize) -> u16 {
    let [before, after] = FORMS[side & 1].around(line, index);
    WINDOW_OF_FORMS[before % 64][after % 64]
}

/// The input for two packed patterns, side 0's in the low four bits, as `side` sees them.
#[inline(always)]
pub(crate) fn pattern_pair(patterns: u8, side: usize) -> u16 {
    patterns.rotate_left(4 * side as u32).into()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::line_bits::PADDING;
    use crate::pattern::PatternTable;

    #[test]
    fn every_window_is_used_and_holds_all_that_decides_its_patterns() {
        let (table, mut patterns_of_window) = (PatternTable::new(5, [false; 2]), HashMap::new());
        for bits in 0..1_u64 << 16 {
            let line = (bits & 255 | bits >> 8 << 10) << (2 * (PADDING - WINDOW_REACH));
            for side in 0..2 {
                let patterns = pattern_pair(table.at(line, PADDING), side);
                assert_eq!(*patterns_of_window.entry(window(line, PADDING, side)).or_insert(patterns), patterns);
            }
        }
        assert_eq!(patterns_of_window.len(), WINDOWS);
        assert_eq!(patterns_of_window.keys().max(), Some(&(WINDOWS as u16 - 1)));
    }
}
