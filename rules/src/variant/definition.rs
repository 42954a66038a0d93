//! What a variant's file must provide: its names, the settings that it takes, and where it departs from plain play.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::turn::Turn;
use crate::action::Outcome;
use crate::board::Coord;
use crate::seat::Seat;

/// One variant. The methods of [`Variant`](crate::Variant) explain the fields.
pub(crate) struct Definition {
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    pub example: &'static str,
    pub board: BoardShape,
    pub layout: Layout,
    pub is_for_two: bool,
    /// Whether the rules treat Black and White differently, so that players must be told who is which.
    pub has_colours: bool,
    pub rules: &'static (dyn MoveRules + Sync),
}

/// The boards on which a variant can be played.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum BoardShape {
    /// Any square board, with any K, as in plain K in a row.
    Square,
    /// Any number of columns and of rows. The fields are the defaults.
    Rectangle {
        /// The number of columns.
        size: u8,
        /// The number of rows.
        rows: u8,
        /// The number of marks in a row that wins.
        k: u8,
    },
    /// Only this square board, with no optional rules.
    Fixed {
        /// The number of rows and of columns.
        size: u8,
        /// The number of marks in a row that wins.
        k: u8,
    },
}

/// How a client shows a variant's board, and takes a move on it. It has no bearing on the rules.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Layout {
    /// One grid, in which a player picks a cell.
    Cells,
    /// One grid, in which a player picks a column, because no column has more than one legal cell.
    Columns,
    /// Square small boards with this many cells along a side, in which a player picks a cell.
    SmallBoards(u8),
}

/// A square part of the board that is decided and takes no more marks, such as a small board of Ultimate.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Region {
    /// The row of its top left cell.
    pub row: u8,
    /// The column of its top left cell.
    pub col: u8,
    /// Its number of rows and of columns.
    pub size: u8,
    /// The seat that won it, or `null` if it is full and nobody did.
    pub winner: Option<Seat>,
    /// The number of moves that were on the board once it was decided.
    pub moves: usize,
}

/// The rules for a move. Each method's default is plain K in a row. `at` is always an empty cell of the board.
pub(crate) trait MoveRules {
    /// Refuses a cell, with a sentence that names the rule.
    fn check(&self, _turn: Turn<'_>, _at: Coord) -> Result<(), &'static str> {
        Ok(())
    }

    /// Refuses a stone of a position that is set up. The board has all the other stones.
    fn check_setup_stone(&self, _turn: Turn<'_>, _at: Coord) -> Result<(), &'static str> {
        Ok(())
    }

    /// How the game ends if the mark is placed at `at`, which has passed [`Self::check`].
    fn outcome(&self, turn: Turn<'_>, at: Coord) -> Option<Outcome> {
        turn.plain_outcome(at)
    }

    /// The cells that pass [`Self::check`], row by row, in a variant that confines the move to a few.
    fn confined_to(&self, _turn: Turn<'_>) -> Option<Vec<Coord>> {
        None
    }

    /// The empty cells that fail [`Self::check`], row by row, in a variant that forbids only a few.
    fn forbidden(&self, _turn: Turn<'_>) -> Option<Vec<Coord>> {
        None
    }

    /// The parts of the board that are decided.
    fn regions(&self, _turn: Turn<'_>) -> Vec<Region> {
        Vec::new()
    }
}

struct Plain;

impl MoveRules for Plain {}

/// The game that is played when no variant is named.
pub(crate) const PLAIN: Definition = Definition {
    name: "",
    title: "K in a row",
    summary: "",
    example: "",
    board: BoardShape::Square,
    layout: Layout::Cells,
    is_for_two: false,
    has_colours: false,
    rules: &Plain,
};
