//! What a player can do in their turn, how that can end the game, and why it can be refused.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::board::Coord;
use crate::line::Line;
use crate::opening::Choice;
use crate::seat::Seat;

/// What the seat to move does in its turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Action {
    /// It places a mark on this cell.
    Place(Coord),
    /// It makes a choice that the opening rule asks for.
    Choose(Choice),
}

/// A choice that a player made under an opening rule.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Chosen {
    /// The seat that chose.
    pub seat: Seat,
    /// What it chose.
    pub choice: Choice,
    /// The number of moves that were on the board.
    pub moves: usize,
}

/// A move: one seat's mark on one cell.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    /// The seat that made the move.
    pub seat: Seat,
    /// The row of the mark, counted from 0 at the top.
    pub row: u8,
    /// The column of the mark, counted from 0 at the left.
    pub col: u8,
}

impl Move {
    /// The cell that holds the mark.
    pub fn at(self) -> Coord {
        Coord { row: self.row, col: self.col }
    }
}

/// A move that has been validated, with its outcome. It is valid only in the position that it was checked in.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct LegalMove {
    pub(crate) mark: Move,
    pub(crate) outcome: Option<Outcome>,
}

impl LegalMove {
    /// The move itself.
    pub fn mark(self) -> Move {
        self.mark
    }

    /// The outcome of the game, if this move ends it.
    pub fn outcome(self) -> Option<Outcome> {
        self.outcome
    }
}

/// How a game ended on the board.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outcome {
    /// The seat won, and the line decided the game.
    Won(Seat, Line),
    /// The game is drawn because no move is left: the board is full, or the variant allows none of its empty cells.
    Full,
    /// The game is drawn because nobody can complete a line. See [`Rules::with_early_draw`](crate::Rules::with_early_draw).
    Blocked,
}

/// The reason why a move is illegal.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub enum MoveError {
    /// The game has already ended.
    #[error("The game is over.")]
    GameOver,
    /// It is another seat's turn.
    #[error("It is not your turn.")]
    NotYourTurn,
    /// The cell is outside the board, whose size the variant holds.
    #[error("Cell is out of bounds: rows and columns go from 0 to {}.", .0 - 1)]
    OutOfBounds(u8),
    /// The cell already holds a mark.
    #[error("Cell is already occupied.")]
    Occupied,
}

/// The reason why an action is illegal under a ruleset.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ActionError {
    /// The action would be illegal in plain K in a row too.
    #[error(transparent)]
    Basic(#[from] MoveError),
    /// The cell is outside a board that is not square.
    #[error("Cell is out of bounds: rows go from 0 to {}, and columns from 0 to {}.", .rows - 1, .columns - 1)]
    OutsideRectangle {
        /// The board's number of rows.
        rows: u8,
        /// The board's number of columns.
        columns: u8,
    },
    /// The variant or the opening rule forbids the action. The text is a sentence that names the rule.
    #[error("{0}")]
    Rule(&'static str),
}
