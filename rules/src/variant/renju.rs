//! Renju: five in a row, with three kinds of move forbidden to Black, who moves first.
//!
//! The terms are the game's own. A *four* is one move from exactly five. An *open four* is four stones in a row that
//! make five at either end. A *three* is one allowed move from an open four. An *overline* is six or more in a row.

use super::definition::{BoardShape, Definition, Layout, MoveRules};
use super::turn::Turn;
use crate::action::Outcome;
use crate::board::{Board, Coord};
use crate::line::{DIRECTIONS, Direction, step};
use crate::seat::Seat;

pub(super) const DEFINITION: Definition = Definition {
    name: "renju",
    title: "Renju",
    summary: "Five in a row wins. Black moves first, and so may not make two open threes at once, two fours at once, or \
        six in a row, unless the move makes exactly five. White has no such limits.",
    example: "f8 g9 g8 i10 h9 g7 h10 i7",
    board: BoardShape::Fixed { size: 15, k: 5 },
    layout: Layout::Cells,
    is_for_two: true,
    has_colours: true,
    rules: &Renju,
};

struct Renju;

impl MoveRules for Renju {
    fn check(&self, turn: Turn<'_>, at: Coord) -> Result<(), &'static str> {
        if turn.side == turn.black { check_black(turn.board, turn.black, at) } else { Ok(()) }
    }

    fn outcome(&self, turn: Turn<'_>, at: Coord) -> Option<Outcome> {
        if turn.side == turn.black {
            return Turn { rules: turn.rules.with_exact(true), ..turn }.plain_outcome(at);
        }
        turn.plain_outcome(at).or_else(|| {
            let board = turn.board_after(at);
            let has_no_move = board.empty_cells().all(|at| check_black(&board, turn.black, at).is_err());
            has_no_move.then_some(Outcome::Full)
        })
    }

    fn forbidden(&self, turn: Turn<'_>) -> Option<Vec<Coord>> {
        Some(turn.board.empty_cells().filter(|&at| self.check(turn, at).is_err()).collect())
    }
}

/// Refuses a black stone on the empty cell `at`, if it is forbidden.
fn check_black(board: &Board, black: Seat, at: Coord) -> Result<(), &'static str> {
    let windows = windows(board, black, at);
    if makes_five(windows) {
        return Ok(());
    }
    if windows.iter().any(|window| window.run() > 5) {
        return Err("In Renju, Black may not make an overline: six or more in a row.");
    }
    if windows.into_iter().map(Window::fours).sum::<usize>() > 1 {
        return Err("In Renju, Black may not make a double four: two fours with one move.");
    }
    let shapes_of_three = windows.iter().filter(|window| window.open_four_points().next().is_some());
    if shapes_of_three.count() < 2 {
        return Ok(());
    }
    // Whether the point that extends a three is itself forbidden is judged with this stone on the board.
    let mut board = board.clone();
    board.set(at, Some(black));
    let is_three = |&(direction, window): &(Direction, Window)| {
        let mut points = window.open_four_points().filter_map(|offset| step(&board, at, direction, offset.into()));
        // A point that makes five in another direction ends the game, so no open four ever comes of it.
        points
            .any(|point| !makes_five(self::windows(&board, black, point)) && check_black(&board, black, point).is_ok())
    };
    match DIRECTIONS.into_iter().zip(windows).filter(is_three).nth(1) {
        Some(_) => Err("In Renju, Black may not make a double three: two open threes with one move."),
        None => Ok(()),
    }
}

fn windows(board: &Board, black: Seat, at: Coord) -> [Window; 4] {
    DIRECTIONS.map(|direction| Window::around(board, black, at, direction))
}

fn makes_five(windows: [Window; 4]) -> bool {
    windows.iter().any(|window| window.run() == 5)
}

/// The cells along one direction around a new black stone, as bit masks. A cell is named by its offset from that stone.
#[derive(Clone, Copy)]
struct Window {
    black: u16,
    empty: u16,
}

impl Window {
    /// The furthest offset. Four cells can complete a five, and the next one can turn it into an overline.
    const REACH: i8 = 5;

    fn around(board: &Board, black: Seat, at: Coord, direction: Direction) -> Self {
        let mut window = Self { black: 0, empty: 0 };
        for offset in -Self::REACH..=Self::REACH {
            match step(board, at, direction, offset.into()).map(|cell| board.get(cell)) {
                Some(None) => window.empty |= Self::bit(offset),
                Some(Some(seat)) if seat == black => window.black |= Self::bit(offset),
                _ => {}
            }
        }
        window.with_stone(0)
    }

    fn bit(offset: i8) -> u16 {
        1 << (offset + Self::REACH)
    }

    fn with_stone(self, offset: i8) -> Self {
        Self { black: self.black | Self::bit(offset), empty: self.empty & !Self::bit(offset) }
    }

    /// The length of the unbroken row of black stones through the new one.
    fn run(self) -> u32 {
        let before = (self.black << (u16::BITS - Self::REACH as u32)).leading_ones();
        before + (self.black >> Self::REACH).trailing_ones()
    }

    /// The empty cells that could share a five with the new stone.
    fn empty_points(self) -> impl Iterator<Item = i8> {
        (1 - Self::REACH..Self::REACH).filter(move |&offset| self.empty & Self::bit(offset) != 0)
    }

    /// The cells on which Black would make exactly five with the new stone. There is at most one on each side.
    fn five_points(self) -> usize {
        self.empty_points().filter(|&offset| self.with_stone(offset).run() == 5).count()
    }

    fn is_open_four(self) -> bool {
        self.run() == 4 && self.five_points() == 2
    }

    /// The number of fours that the new stone is part of. It is 2 for a shape such as `X.XXX.X`.
    fn fours(self) -> usize {
        if self.is_open_four() { 1 } else { self.five_points() }
    }

    /// The cells on which Black would make an open four with the new stone, if that is not part of a four already.
    fn open_four_points(self) -> impl Iterator<Item = i8> {
        let may_be_three = self.black.count_ones() >= 3 && self.five_points() == 0;
        self.empty_points().filter(move |&offset| may_be_three && self.with_stone(offset).is_open_four())
    }
}
