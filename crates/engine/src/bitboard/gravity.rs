//! Four in a row with gravity, on a board that fits into 64 bits.
//!
//! The bits go up each column in turn. Each column has a spare bit on top, so that no line runs on into the next one.

use oxo_rules::{Coord, Position};

use super::game::{Bitboard, Standing};
use crate::position::{Cell, splitmix64};

/// The points for each empty cell in which a disc would make four.
const THREAT: i32 = 45;
/// Further points for a threat that the opponent would have to leave open if the board were simply filled up. That is a
/// threat on an odd row for the player who began, and on an even row for the other.
const ZUGZWANG_THREAT: i32 = 110;
/// The points for each line of four that the opponent has not blocked, and in which the side has a disc.
const OPEN_LINE: i32 = 7;
/// The priority of a move for each threat that its side has afterwards, and for each half column nearer the middle.
const THREAT_PRIORITY: i32 = 1024;
const MIDDLE_PRIORITY: i32 = 64;

#[derive(Clone, Copy)]
pub(crate) struct Gravity {
    /// The discs of the side to move, and of the opponent.
    discs: [u64; 2],
    /// For each of the two, the cells in which a disc would make four. They need not be empty.
    threats: [u64; 2],
    has_lost: bool,
    rows: u32,
    columns: u32,
    /// The lowest cell of each column.
    bottom: u64,
    /// Every cell of the board.
    cells: u64,
}

impl Gravity {
    /// Returns `None` unless the position has two players, needs four or more in a row, and fits.
    pub(crate) fn of(position: &Position) -> Option<Self> {
        let (rules, board) = (position.ruleset().rules(), position.board());
        let (rows, columns) = (u32::from(board.rows()), u32::from(board.columns()));
        if rules.k() != 4 || rules.exact() || rules.players() != 2 || (rows + 1) * columns > u64::BITS {
            return None;
        }
        let bit = |at: Coord| 1 << (u32::from(at.col) * (rows + 1) + rows - 1 - u32::from(at.row));
        let discs = [true, false].map(|is_mover| {
            let is_own = |at: &Coord| board.get(*at).is_some_and(|seat| (Some(seat) == position.turn()) == is_mover);
            board.coords().filter(is_own).map(bit).sum()
        });
        let bottom = (0..columns).map(|col| 1 << (col * (rows + 1))).sum();
        let threats = discs.map(|discs| completing_cells(discs, rows));
        Some(Self { discs, threats, has_lost: false, rows, columns, bottom, cells: board.coords().map(bit).sum() })
    }

    fn empty(&self) -> u64 {
        self.cells & !(self.discs[0] | self.discs[1])
    }

    /// The lowest empty cell of each column.
    fn playable(&self) -> u64 {
        ((self.discs[0] | self.discs[1]) + self.bottom) & self.cells
    }

    fn column(&self, col: u32) -> u64 {
        ((1 << self.rows) - 1) << (col * (self.rows + 1))
    }

    /// The cell of the lowest bit of `bits`, which is in this column.
    fn cell(&self, bits: u64, col: u32) -> Cell {
        let height = bits.trailing_zeros() - col * (self.rows + 1);
        ((self.rows - 1 - height) * self.columns + col) as Cell
    }

    /// The worth of the discs of the side to move, or of the opponent.
    fn points(&self, side: usize) -> i32 {
        let (own, free) = (self.discs[side], self.cells & !self.discs[1 - side]);
        let open_lines = steps(self.rows).map(|step| {
            let (unblocked, used) = (free & free >> step, own | own >> step);
            (unblocked & unblocked >> (2 * step) & (used | used >> (2 * step))).count_ones()
        });
        // Whoever would fill the last cell also gets every second cell below the top.
        let even_from_top =
            (self.bottom * (0x5555_5555 >> ((self.rows + 1) % 2) & ((1 << self.rows) - 1))) & self.cells;
        let fills_last = self.empty().count_ones() as usize % 2 != side;
        let [threats, theirs] = [side, 1 - side].map(|side| self.threats[side] & self.empty());
        // A threat right above one of the opponent's is never reached.
        let threats = threats & !(theirs << 1);
        let zugzwang = threats & if fills_last { even_from_top } else { !even_from_top };
        OPEN_LINE * open_lines.iter().sum::<u32>() as i32
            + THREAT * threats.count_ones() as i32
            + ZUGZWANG_THREAT * zugzwang.count_ones() as i32
    }
}

/// The distance in bits between neighbours in each of the four directions.
fn steps(rows: u32) -> [u32; 4] {
    [1, rows, rows + 1, rows + 2]
}

/// The cells in which one more disc would make four with `discs`. Some may be occupied or outside the board.
fn completing_cells(discs: u64, rows: u32) -> u64 {
    let along = |step: u32| {
        let (before, after) = (discs << step & discs << (2 * step), discs >> step & discs >> (2 * step));
        before & (discs << (3 * step) | discs >> step) | after & (discs >> (3 * step) | discs << step)
    };
    steps(rows).into_iter().fold(0, |cells, step| cells | along(step))
}

impl Bitboard for Gravity {
    const SOLVABLE_PLIES: i32 = 32;
    const DEPTH_BEFORE_SOLVING: i32 = 16;

    fn hash(&self) -> u64 {
        // Adding the bottom row leaves one bit above each column's discs, so the sum identifies the position.
        splitmix64((self.discs[0] | self.discs[1]) + self.bottom + self.discs[0]) ^ splitmix64(self.cells)
    }

    fn plies_left(&self) -> i32 {
        self.empty().count_ones() as i32
    }

    fn standing(&self) -> Standing {
        match (self.playable(), self.playable() & self.threats[0]) {
            _ if self.has_lost => Standing::Lost,
            (0, _) => Standing::Drawn,
            (_, 0) => Standing::Open,
            (_, wins) => Standing::Wins(self.cell(wins, wins.trailing_zeros() / (self.rows + 1))),
        }
    }

    fn moves(&self, all: bool, mut add: impl FnMut(Cell, i32)) {
        let (playable, theirs) = (self.playable(), self.threats[1] & self.empty());
        let safe = match playable & theirs {
            0 => playable,
            block if block.is_power_of_two() => block,
            _ => 0,
        } & !(theirs >> 1);
        for col in 0..self.columns {
            let bit = if all { playable } else { safe } & self.column(col);
            if bit != 0 {
                let threats = (completing_cells(self.discs[0] | bit, self.rows) & self.empty() & !bit).count_ones();
                let off_middle = (2 * col + 1).abs_diff(self.columns);
                add(self.cell(bit, col), THREAT_PRIORITY * threats as i32 - MIDDLE_PRIORITY * off_middle as i32);
            }
        }
    }

    fn after(&self, cell: Cell) -> Self {
        let bit = self.playable() & self.column(u32::from(cell) % self.columns);
        let moved = self.discs[0] | bit;
        let threats = [self.threats[1], completing_cells(moved, self.rows)];
        Self { discs: [self.discs[1], moved], threats, has_lost: self.threats[0] & bit != 0, ..*self }
    }

    fn evaluate(&self) -> i32 {
        self.points(0) - self.points(1)
    }

    fn coord(&self, cell: Cell) -> Coord {
        Coord { row: (u32::from(cell) / self.columns) as u8, col: (u32::from(cell) % self.columns) as u8 }
    }
}
