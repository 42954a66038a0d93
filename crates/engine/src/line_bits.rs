//! A row, column or diagonal as a bitboard, and the forms that it can take on one side of a cell.
//!
//! Reading outwards from a cell stops at the edge, and at a mark whose colour differs from the first one met, because no
//! winning line through the cell reaches past that. This leaves few forms, so tables of lines stay small.

/// A whole row, column or diagonal with two bits for each cell: 0 is empty, 1 is side 0, and 2 is side 1.
pub(crate) type LineBits = u64;
/// The content of a cell that neither side can use: one outside the board, or one with a third player's mark.
pub(crate) const WALL: u64 = 0b11;
/// The number of wall cells before a line's first cell, so that no window starts below bit 0. A line of 20 cells has as
/// many after it.
pub(crate) const PADDING: u32 = 6;

/// The form of every half window, first of those before the centre and then of those after it. `WINDOWS` is their
/// number, which is 4 to the power of the cells in one.
pub(crate) struct HalfForms<const WINDOWS: usize>([[u8; WINDOWS]; 2]);

impl<const WINDOWS: usize> HalfForms<WINDOWS> {
    /// The cells on each side of the centre.
    pub(crate) const REACH: u32 = WINDOWS.ilog2() / 2;
    /// The number of forms.
    pub(crate) const COUNT: usize = forms_shorter_than(Self::REACH + 1) as usize;

    /// Numbers the forms as `side` sees them, so that its own marks have the same numbers whichever side it is.
    pub(crate) const fn new(side: usize) -> Self {
        let (mut table, mut index) = ([[0; WINDOWS]; 2], 0);
        while index < 2 * WINDOWS {
            table[index / WINDOWS][index % WINDOWS] = Self::form(index as u64, 1 << side, index >= WINDOWS);
            index += 1;
        }
        Self(table)
    }

    /// The forms before and after the cell at `index`.
    #[inline(always)]
    pub(crate) fn around(&self, line: LineBits, index: u32) -> [usize; 2] {
        let bits = (line >> (2 * (index - Self::REACH))) as usize;
        [self.0[0][bits % WINDOWS].into(), self.0[1][(bits >> (2 * Self::REACH + 2)) % WINDOWS].into()]
    }

    /// Numbers a half window by how far it can be read, where its marks are, and whether they have the content `own`.
    const fn form(bits: u64, own: u64, is_after: bool) -> u8 {
        let (mut length, mut marks, mut colour) = (0, 0, 0);
        while length < Self::REACH {
            let content = bits >> (2 * if is_after { length } else { Self::REACH - 1 - length }) & WALL;
            if content | colour == WALL {
                break;
            }
            marks |= ((content != 0) as u8) << length;
            colour |= content;
            length += 1;
        }
        forms_shorter_than(length) + marks + if colour == 0 || colour == own { 0 } else { (1 << length) - 1 }
    }
}

/// Each length has an empty form, and one for each colour and each other set of cells.
const fn forms_shorter_than(length: u32) -> u8 {
    (2 << length) - 2 - length as u8
}
