//! The stones of a 15×15 board, counted by window.

use oxo_rules::Position;

use super::geometry::{CELLS, Cells, GEOMETRY, Window, Windows, cell_of};
use crate::prover::memory::KEYS;

/// The side that moves first.
pub(super) const BLACK: usize = 0;

/// A board on which nobody has five in a row.
#[derive(Clone, Copy)]
pub(super) struct Board {
    stones: [Cells; 2],
    pub(super) empty: Cells,
    /// `holding[side][n]` is the windows that hold more than `n` of that side's stones.
    holding: [[Windows; 4]; 2],
    pub(super) key: u128,
}

impl Board {
    pub(super) fn of(position: &Position) -> Self {
        let (stones, holding) = ([Cells::EMPTY; 2], [[Windows::EMPTY; 4]; 2]);
        let mut board = Self { stones, empty: (0..CELLS).collect(), holding, key: 0 };
        position.moves().iter().for_each(|mark| board.place(mark.seat.index(), cell_of(mark.at())));
        board
    }

    pub(super) fn place(&mut self, side: usize, cell: usize) {
        let (through, holding) = (GEOMETRY.windows_through[cell], &mut self.holding[side]);
        for count in (1..4).rev() {
            holding[count] = holding[count] | holding[count - 1] & through;
        }
        holding[0] = holding[0] | through;
        self.stones[side].insert(cell);
        self.empty.remove(cell);
        self.key ^= KEYS[side][cell];
    }

    /// The windows that `side` could fill with at most `moves` more stones, which is at least 1.
    pub(super) fn fillable(&self, side: usize, moves: u8) -> Windows {
        let enough = if moves < 5 { self.holding[side][usize::from(4 - moves)] } else { GEOMETRY.all_windows };
        enough - self.holding[1 - side][0]
    }

    /// The empty cells of these windows.
    pub(super) fn gaps(&self, windows: Windows) -> Cells {
        each(windows).fold(Cells::EMPTY, |cells, window| cells | window.cells) & self.empty
    }

    /// The cells on which `side` would make five in a row. If `is_exact`, an overline does not count.
    pub(super) fn five_points(&self, side: usize, is_exact: bool) -> Cells {
        let windows = self.fillable(side, 1);
        if windows.is_empty() {
            return Cells::EMPTY;
        }
        let counted = each(windows).filter(|window| !is_exact || (window.ends & self.stones[side]).is_empty());
        counted.fold(Cells::EMPTY, |cells, window| cells | window.cells) & self.empty
    }

    /// The cells on which `side` would bring two windows or more to four stones.
    pub(super) fn double_four_points(&self, side: usize) -> Cells {
        let (mut once, mut twice) = (Cells::EMPTY, Cells::EMPTY);
        for window in each(self.fillable(side, 2)) {
            twice = twice | once & window.cells;
            once = once | window.cells;
        }
        twice & self.empty
    }

    /// Whether Renju allows Black this cell for certain, now and with any further white stones on the board. If not, it
    /// may still be allowed.
    ///
    /// A four needs a window that holds three black stones already, and an open three needs two windows that hold two.
    /// An overline, or two fours on one line, needs more than three stones in windows of the first kind. White stones
    /// only take windows away.
    pub(super) fn is_surely_allowed(&self, cell: usize) -> bool {
        let through = GEOMETRY.windows_through[cell];
        let (mut threes, mut stones_of_fours) = ([0; 4], [Cells::EMPTY; 4]);
        for window in each(self.fillable(BLACK, 3) & through) {
            threes[window.direction] += 1;
        }
        let mut fours = 0u8;
        for window in each(self.fillable(BLACK, 2) & through) {
            fours |= 1 << window.direction;
            stones_of_fours[window.direction] = stones_of_fours[window.direction] | window.cells & self.stones[BLACK];
        }
        threes.into_iter().filter(|&windows| windows > 1).count() < 2
            && fours.count_ones() < 2
            && (fours == 0 || stones_of_fours.into_iter().all(|stones| stones.iter().count() <= 3))
    }

    /// These cells, with those first on which `side` makes or blocks the most fours and threes.
    pub(super) fn best_first(&self, side: usize, cells: Cells) -> impl Iterator<Item = usize> + use<> {
        let (mut scores, mut scored) = ([0u16; CELLS], Cells::EMPTY);
        for (owner, moves, score) in [(side, 2, 60), (1 - side, 2, 24), (side, 3, 4), (1 - side, 3, 3)] {
            for window in each(self.fillable(owner, moves)) {
                scored = scored | window.cells & cells;
                (window.cells & cells).iter().for_each(|cell| scores[cell] += score);
            }
        }
        let others = (cells - scored).iter();
        let best = std::iter::from_fn(move || {
            let cell = scored.iter().max_by_key(|&cell| scores[cell])?;
            scored.remove(cell);
            Some(cell)
        });
        best.chain(others)
    }
}

fn each(windows: Windows) -> impl Iterator<Item = &'static Window> {
    let all = &GEOMETRY.windows;
    windows.iter().map(|index| &all[index])
}
