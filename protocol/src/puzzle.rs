//! Puzzles: positions in which the player to move can force a win, and a player's progress with them.

use derive_new::new;
use oxo_rules::{Coord, Preset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::player::Rating;
use crate::state::State;

/// The body of `puzzle`, which fetches a puzzle. With no fields it is a new one that suits the sender's puzzle rating.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct PuzzleQuery {
    /// The id of the puzzle to fetch, or `daily` for the puzzle of `date`.
    #[serde(skip_serializing_if = "is_default")]
    pub puzzle: Option<String>,
    /// The game from which a new puzzle is to be: `five`, `renju`, `gravity` or `ultimate`. By default any will do.
    #[serde(skip_serializing_if = "is_default")]
    pub preset: Option<Preset>,
    /// Today's date where the sender is, as `2026-06-22`. The default is the date in UTC.
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<String>,
}

/// The body of `solve`, which tries moves in a puzzle. The server keeps no position, so each request has them all.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Solve {
    /// The puzzle's id.
    pub puzzle: String,
    /// The sender's own moves so far, without the defences.
    #[serde(default)]
    pub moves: Vec<Coord>,
    /// What to reveal about the position after those moves. The puzzle then counts as failed.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub help: Option<PuzzleHelp>,
    /// Today's date where the sender is, as in `puzzle`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub date: Option<String>,
}

/// What a player may ask to be shown of a puzzle.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PuzzleHelp {
    /// The next move.
    Hint,
    /// All the moves to the win. Moves that are sent with this do not count for the streak.
    Solution,
}

/// A puzzle, as far as the recipient has played it.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Puzzle {
    /// The puzzle's id.
    pub puzzle: String,
    /// The game that it is from.
    pub preset: Preset,
    /// The number of the solver's own moves in the shortest forced win, from the start.
    pub win_in: u8,
    /// An estimate of its difficulty, on the scale of the players' puzzle ratings.
    pub rating: i32,
    /// The position after the accepted moves and the best defences. Its `you` is the solver's seat.
    pub position: State,
    /// True if the last move that was sent does not win in time. It is then not in `position`.
    #[new(default)]
    pub wrong: bool,
    /// True if the position is won.
    #[new(default)]
    pub solved: bool,
    /// True if this is the puzzle of the day.
    #[new(default)]
    pub daily: bool,
    /// What `help` asked for: the next move, or the moves of both sides to the win.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub shown: Vec<Coord>,
    /// The recipient's progress. Its rating has a `change` once this puzzle has counted, which it does only once.
    pub progress: PuzzleProgress,
}

/// How a player has done at puzzles.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct PuzzleProgress {
    /// The puzzle rating. A new player starts at 1000.
    pub rating: Rating,
    /// The number of puzzles that the rating is based on.
    pub tried: u32,
    /// How many of those were solved at the first try and without help.
    pub solved: u32,
    /// The number of days in a row, up to today or yesterday, on which the daily puzzle was solved.
    pub streak: u32,
    /// The longest streak so far.
    pub best_streak: u32,
    /// True if today's puzzle has been solved.
    pub daily_solved: bool,
}
