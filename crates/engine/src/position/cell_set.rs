//! Cell indices, and sets of cells as bitboards.

use oxo_rules::Coord;

/// The index of a cell: `row * size + col`.
pub(crate) type Cell = u16;

pub(crate) const MAX_CELLS: usize = 400;
const WORDS: usize = MAX_CELLS.div_ceil(64);

/// The index of a cell on a board of this size.
pub(crate) fn cell_at(at: Coord, size: u8) -> Cell {
    Cell::from(at.row) * Cell::from(size) + Cell::from(at.col)
}

/// A set of cells, with one bit for each.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub(crate) struct CellSet([u64; WORDS]);

impl CellSet {
    pub(crate) fn toggle(&mut self, cell: Cell) {
        self.toggle_if(true, cell);
    }

    /// Toggles the cell if `condition` holds, without a branch.
    pub(crate) fn toggle_if(&mut self, condition: bool, cell: Cell) {
        self.0[usize::from(cell / 64)] ^= u64::from(condition) << (cell % 64);
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.0[usize::from(cell / 64)] >> (cell % 64) & 1 == 1
    }

    /// Applies a bitwise operation to the two sets, such as `|a, b| a | b` for their union.
    pub(crate) fn combine(self, other: &Self, words: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|n| words(self.0[n], other.0[n])))
    }

    pub(crate) fn without(self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & !theirs)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Cell> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let cell = 64 * word as Cell + bits.trailing_zeros() as Cell;
            bits &= bits - 1;
            Some(cell)
        })
    }
}

impl FromIterator<Cell> for CellSet {
    /// The cells must be distinct, because a repeated one is toggled off again.
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|cell| set.toggle(cell));
        set
    }
}
