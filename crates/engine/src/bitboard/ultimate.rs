//! Ultimate tic-tac-toe. Nine cells, or nine small boards, are numbered row by row, and a set of them is nine bits.

use oxo_rules::{Coord, Position};

use super::game::{Bitboard, Standing};
use super::ultimate_evaluation::{self, ALL, Grid, completing_places};
use crate::position::{Cell, splitmix64};

/// The priorities of a move that wins its small board, that takes the cell with which the opponent would, that lets the
/// opponent pick any board, and that sends the opponent to a board which they can win.
const WINS_BOARD: i32 = 500;
const BLOCKS: i32 = 100;
const GIVES_CHOICE: i32 = -400;
const GIVES_BOARD: i32 = -300;

#[derive(Clone, Copy)]
pub(crate) struct Ultimate {
    /// The cells of each small board. Side 0 is to move at the root of the search.
    grids: [Grid; 9],
    /// The small boards that each side has won.
    won: Grid,
    /// The small boards that take more marks.
    open: u16,
    /// The small boards in which the next move may be.
    playable: u16,
    /// For each side, the open small boards that it would win with one move.
    winnable: [u16; 2],
    side: usize,
    has_lost: bool,
    /// The hash of the cells of the open boards, and of the results of the others.
    hash: u64,
}

/// The small board and the place within it of each cell, and the cell of each board and place. Both are the same
/// exchange of the middle two digits in base 3.
const SWAPPED: [u8; 81] = {
    let (mut table, mut n) = ([0; 81], 0);
    while n < 81 {
        table[n] = (n / 27 * 27 + n / 3 % 3 * 9 + n / 9 % 3 * 3 + n % 3) as u8;
        n += 1;
    }
    table
};

fn cell_of(board: usize, place: usize) -> Cell {
    SWAPPED[9 * board + place].into()
}

fn board_and_place(cell: Cell) -> (usize, usize) {
    let index = usize::from(SWAPPED[usize::from(cell)]);
    (index / 9, index % 9)
}

/// The members of a set of nine.
fn members(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

impl Ultimate {
    pub(crate) fn of(position: &Position) -> Self {
        let (grids, won) = ([[0; 2]; 9], [0; 2]);
        let empty = Self { grids, won, open: ALL, playable: ALL, winnable: won, side: 0, has_lost: false, hash: 0 };
        let start = Self { side: position.moves().len() % 2, ..empty };
        position.moves().iter().fold(start, |board, mark| board.after(Cell::from(mark.row * 9 + mark.col)))
    }

    fn empty_places(&self, board: usize) -> u16 {
        ALL & !(self.grids[board][0] | self.grids[board][1])
    }

    /// The places with which `side` would win this small board.
    fn winning_places(&self, board: usize, side: usize) -> u16 {
        completing_places(self.grids[board][side]) & self.empty_places(board)
    }

    /// The small boards in which `side` would win the game with one move.
    fn deciding_boards(&self, side: usize) -> u16 {
        completing_places(self.won[side]) & self.winnable[side]
    }

    /// What a small board adds to the hash. The cells of one that is closed no longer matter.
    fn hash_of(&self, board: usize) -> u64 {
        let [first, second] =
            if self.open >> board & 1 == 1 { self.grids[board] } else { self.won.map(|won| 512 | won >> board & 1) };
        splitmix64((board as u64) << 32 | u64::from(first) << 16 | u64::from(second))
    }
}

impl Bitboard for Ultimate {
    const SOLVABLE_PLIES: i32 = 24;
    const DEPTH_BEFORE_SOLVING: i32 = 14;

    fn hash(&self) -> u64 {
        self.hash ^ splitmix64(1 << 40 | u64::from(self.playable) << 1 | self.side as u64)
    }

    fn plies_left(&self) -> i32 {
        members(self.open).map(|board| self.empty_places(board).count_ones() as i32).sum()
    }

    fn standing(&self) -> Standing {
        match members(self.deciding_boards(self.side) & self.playable).next() {
            _ if self.has_lost => Standing::Lost,
            Some(board) => {
                Standing::Wins(cell_of(board, self.winning_places(board, self.side).trailing_zeros() as usize))
            }
            None if self.open == 0 => Standing::Drawn,
            None => Standing::Open,
        }
    }

    fn moves(&self, all: bool, mut add: impl FnMut(Cell, i32)) {
        let opponent = self.side ^ 1;
        for board in members(self.playable) {
            let (wins, blocks) = (self.winning_places(board, self.side), self.winning_places(board, opponent));
            // A move cannot spoil the opponent's win in another board, so it must not send them there or let them pick.
            let elsewhere = if all { 0 } else { self.deciding_boards(opponent) & !(1 << board) };
            let fatal = if elsewhere == 0 { 0 } else { elsewhere | !self.open };
            for place in members(self.empty_places(board) & !fatal) {
                let priorities = [
                    (wins, WINS_BOARD),
                    (blocks, BLOCKS),
                    (!self.open, GIVES_CHOICE),
                    (self.winnable[opponent], GIVES_BOARD),
                ];
                add(
                    cell_of(board, place),
                    priorities.iter().map(|&(set, priority)| i32::from(set >> place & 1) * priority).sum(),
                );
            }
        }
    }

    fn after(&self, cell: Cell) -> Self {
        let ((board, place), side, mut next) = (board_and_place(cell), self.side, *self);
        next.grids[board][side] |= 1 << place;
        let wins_board = self.winning_places(board, side) >> place & 1 == 1;
        next.won[side] |= u16::from(wins_board) << board;
        next.has_lost = wins_board && completing_places(self.won[side]) >> board & 1 == 1;
        next.open &= !(u16::from(wins_board || next.empty_places(board) == 0) << board);
        for side in 0..2 {
            let is_winnable = u16::from(next.winning_places(board, side) != 0);
            next.winnable[side] = (next.winnable[side] & !(1 << board) | is_winnable << board) & next.open;
        }
        next.playable = if next.open >> place & 1 == 1 { 1 << place } else { next.open };
        next.side ^= 1;
        next.hash ^= self.hash_of(board) ^ next.hash_of(board);
        next
    }

    fn evaluate(&self) -> i32 {
        ultimate_evaluation::evaluate(&self.grids, self.playable, self.side)
    }

    fn coord(&self, cell: Cell) -> Coord {
        Coord { row: cell as u8 / 9, col: cell as u8 % 9 }
    }
}
