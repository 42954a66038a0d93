//! What a variant sees of a position, and the outcome of a move in plain K in a row, which most variants build on.

use crate::action::{Move, Outcome};
use crate::board::{Board, Coord};
use crate::line::Line;
use crate::rules::Rules;
use crate::seat::{Seat, SeatSet};

/// A position, as seen just before a mark is placed. A variant keeps no state of its own, so undo needs no code in it.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub rules: Rules,
    pub board: &'a Board,
    pub moves: &'a [Move],
    /// The seat that will own the mark. Under an opening rule, another seat may be the one to place it.
    pub side: Seat,
    /// The seat that owns the first mark.
    pub black: Seat,
    /// The seats that have not retired.
    pub active: SeatSet,
}

impl Turn<'_> {
    /// The seat that owns the mark after this one.
    pub(crate) fn next_side(&self) -> Seat {
        self.active.after(self.side).unwrap_or(self.side)
    }

    /// A copy of the board, with the mark at `at`.
    pub(crate) fn board_after(&self, at: Coord) -> Board {
        let mut board = self.board.clone();
        board.set(at, Some(self.side));
        board
    }

    /// The outcome of a mark at `at` in plain K in a row.
    pub(crate) fn plain_outcome(&self, at: Coord) -> Option<Outcome> {
        let empty = self.board.area() - self.moves.len() - 1;
        if let Some(line) = Line::completed_by(self.rules, self.board, self.side, at) {
            Some(Outcome::Won(self.side, line))
        } else if empty == 0 {
            Some(Outcome::Full)
        } else {
            (self.rules.early_draw() && !self.can_be_won_after(at, empty)).then_some(Outcome::Blocked)
        }
    }

    /// Whether, after a move at `at`, some seat still has an unblocked line and enough turns left to fill it.
    fn can_be_won_after(&self, at: Coord, empty: usize) -> bool {
        let board = self.board_after(at);
        self.active.round_from(self.next_side()).enumerate().any(|(turns_before, seat)| {
            let turns = empty.saturating_sub(turns_before).div_ceil(self.active.len());
            Line::all(self.rules, &board)
                .any(|line| line.marks_needed(self.rules, &board, seat).is_some_and(|needed| needed <= turns))
        })
    }
}
