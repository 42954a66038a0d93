//! Lines of cells: detecting the winning line of a move, and listing the lines that could still win.

use crate::board::{Board, Coord};
use crate::rules::Rules;
use crate::seat::Seat;

/// One step along a line, as (rows down, columns to the right).
pub(crate) type Direction = (i8, i8);

pub(crate) const DIRECTIONS: [Direction; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// A run of cells along a row, a column or a diagonal. They are neighbours, except in a line of small boards, which has
/// the centre of each.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Line {
    start: Coord,
    direction: Direction,
    length: u8,
}

impl Line {
    pub(crate) fn new(start: Coord, direction: Direction, length: u8) -> Self {
        Self { start, direction, length }
    }

    /// The line's cells from top to bottom, or from left to right if it is a row.
    pub fn cells(self) -> impl Iterator<Item = Coord> {
        let (Coord { row, col }, (down, across)) = (self.start, self.direction);
        (0..self.length.cast_signed())
            .map(move |n| Coord { row: row.wrapping_add_signed(n * down), col: col.wrapping_add_signed(n * across) })
    }

    /// The winning line that `seat` would complete by playing at `at`, if any. It reads at most 2K cells in each of the
    /// four directions, whatever the board's size.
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

    /// Every line of K cells that fits on the board.
    pub fn all(rules: Rules, board: &Board) -> impl Iterator<Item = Self> {
        let length = rules.k();
        board
            .coords()
            .flat_map(move |start| DIRECTIONS.map(|direction| Self { start, direction, length }))
            .filter(move |line| step(board, line.start, line.direction, i64::from(length) - 1).is_some())
    }

    /// The number of marks that `seat` still needs to win with this line. Returns `None` if another seat blocks the
    /// line, or if completing it would make an overline under [`Rules::exact`].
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

/// The cell `n` steps from `from`, if it is on the board.
pub(crate) fn step(board: &Board, from: Coord, (down, across): Direction, n: i64) -> Option<Coord> {
    board.coord(i64::from(from.row) + n * i64::from(down), i64::from(from.col) + n * i64::from(across))
}
