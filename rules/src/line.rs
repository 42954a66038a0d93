//! Straight runs of cells: the one that a move completes, and those that could still be completed.

use crate::board::{Board, Coord};
use crate::rules::Rules;
use crate::seat::Seat;

/// A step as (down, across).
type Direction = (i8, i8);

const DIRECTIONS: [Direction; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// A run of neighbouring cells along a row, a column or a diagonal.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Line {
    start: Coord,
    direction: Direction,
    length: u8,
}

impl Line {
    /// The cells from the top, or from the left along a row.
    pub fn cells(self) -> impl Iterator<Item = Coord> {
        let (Coord { row, col }, (down, across)) = (self.start, self.direction);
        (0..self.length.cast_signed())
            .map(move |n| Coord { row: row.wrapping_add_signed(n * down), col: col.wrapping_add_signed(n * across) })
    }

    /// The winning line that a mark of `seat` at `at` would make. Reads at most 2K cells in each of four directions.
    pub fn completed_by(rules: Rules, board: &Board, seat: Seat, at: Coord) -> Option<Self> {
        DIRECTIONS.into_iter().find_map(|direction| {
            let run = |sign: i64| {
                let own = |&n: &i64| step(board, at, direction, sign * n).and_then(|at| board.get(at)) == Some(seat);
                (1..=rules.k().into()).take_while(own).count() as u8
            };
            let before = run(-1);
            let length = before + 1 + run(1);
            let wins = if rules.exact() { length == rules.k() } else { length >= rules.k() };
            let start = step(board, at, direction, -i64::from(before))?;
            wins.then_some(Self { start, direction, length })
        })
    }

    /// Every run of K cells that fits on the board.
    pub fn all(rules: Rules, board: &Board) -> impl Iterator<Item = Self> {
        let length = rules.k();
        board
            .coords()
            .flat_map(move |start| DIRECTIONS.map(|direction| Self { start, direction, length }))
            .filter(move |line| step(board, line.start, line.direction, i64::from(length) - 1).is_some())
    }

    /// How many more marks `seat` needs to win with this line, or `None` if it never can.
    pub fn marks_needed(self, rules: Rules, board: &Board, seat: Seat) -> Option<usize> {
        let own = |n| step(board, self.start, self.direction, n).and_then(|at| board.get(at)) == Some(seat);
        if rules.exact() && (own(-1) || own(self.length.into())) {
            return None;
        }
        self.cells().try_fold(0, |needed, at| match board.get(at) {
            None => Some(needed + 1),
            Some(mark) => (mark == seat).then_some(needed),
        })
    }
}

fn step(board: &Board, from: Coord, (down, across): Direction, n: i64) -> Option<Coord> {
    board.coord(i64::from(from.row) + n * i64::from(down), i64::from(from.col) + n * i64::from(across))
}
