//! Four in a row with gravity, on 7 columns and 6 rows, as bitboards.

use oxo_rules::Position;

use super::full_width::Game;
use super::memory::mix;

const ROWS: usize = 6;
/// The bits of a column, from the bottom. The last is always clear, so that no line runs on into the next column.
const COLUMN_BITS: usize = ROWS + 1;
const BOTTOM_ROW: u64 = 0x0408_1020_4081;
const BOARD: u64 = BOTTOM_ROW * ((1 << ROWS) - 1);

#[derive(Clone, Copy)]
pub(super) struct Gravity {
    /// The discs of the side to move.
    own: u64,
    taken: u64,
    side: usize,
}

impl Gravity {
    pub(super) fn of(position: &Position) -> Self {
        let cells =
            position.moves().iter().map(|it| usize::from(it.col) * COLUMN_BITS + ROWS - 1 - usize::from(it.row));
        cells.fold(Self { own: 0, taken: 0, side: 0 }, |game, cell| game.after(cell))
    }

    fn lowest_empty_cells(&self) -> u64 {
        (self.taken + BOTTOM_ROW) & BOARD
    }
}

impl Game for Gravity {
    fn side(&self) -> usize {
        self.side
    }

    fn key(&self) -> u128 {
        u128::from(self.taken) << 64 | u128::from(mix(self.own + self.taken))
    }

    fn moves(&self) -> u128 {
        self.lowest_empty_cells().into()
    }

    fn after(&self, cell: usize) -> Self {
        Self { own: self.own ^ self.taken, taken: self.taken | 1 << cell, side: 1 - self.side }
    }

    fn can_win_at_once(&self) -> bool {
        let own = self.own;
        let completing = [1, COLUMN_BITS - 1, COLUMN_BITS, COLUMN_BITS + 1].into_iter().fold(0, |cells, step| {
            let (two_before, two_after) = (own << step & own << (2 * step), own >> step & own >> (2 * step));
            cells | two_before & (own << (3 * step) | own >> step) | two_after & (own >> (3 * step) | own << step)
        });
        completing & self.lowest_empty_cells() != 0
    }

    fn moves_needed(&self, _: usize) -> u8 {
        1
    }
}
