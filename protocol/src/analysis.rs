//! Hints and reviews.

use derive_new::new;
use oxo_rules::{Game, Move, Rules, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::error::{ErrorCode, Refusal};
use crate::state::State;

/// A position's worth to one seat. All but `estimate` are proved.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// It wins, whatever the other side does.
    Win {
        /// Within how many moves, counting both sides'.
        plies: u16,
    },
    /// It loses against the best play.
    Loss {
        /// Within how many moves, counting both sides'.
        plies: u16,
    },
    /// Neither side can force a win.
    Draw,
    /// Nothing is proved.
    Estimate {
        /// The share of the points that it can expect.
        percent: u8,
    },
    /// A verdict from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The move that the engine would make.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Hint {
    /// From 0 at the top.
    pub row: u8,
    /// From 0 at the left.
    pub col: u8,
    /// For the seat to move. Among three or more there is none, unless the move wins.
    pub verdict: Option<Verdict>,
}

/// The body of `review`: a game, which need not have been played on this server.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Review {
    /// The side of the board.
    pub size: i64,
    /// How many in a row win.
    pub k: i64,
    /// 2 by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub players: Option<i64>,
    /// Whether a line longer than `k` fails to win.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: Option<bool>,
    /// Oldest first.
    pub moves: Vec<Move>,
}

impl Review {
    /// For the game of `state`.
    pub fn of(state: &State) -> Self {
        let (players, exact) = (Some(state.seats.len() as i64), Some(state.exact));
        Self { size: state.size.into(), k: state.k.into(), players, exact, moves: state.moves.clone() }
    }

    /// The game, if it is within the rules.
    pub fn game(&self) -> Result<Game, Refusal> {
        let rules = Rules::new(self.size, self.k, self.players.unwrap_or(2));
        let rules =
            rules.map_err(|error| Refusal::new(ErrorCode::BadSettings, error))?.with_exact(self.exact == Some(true));
        let bad_moves = |fault: String| Refusal::new(ErrorCode::BadMessage, format!("Field `moves`: {fault}"));
        if rules.players() == 2 && self.moves.windows(2).any(|pair| pair[0].seat == pair[1].seat) {
            return Err(bad_moves("Two players move in turn.".into()));
        }
        let turn = self.moves.last().and_then(|last| rules.seats().after(last.seat)).unwrap_or(Seat::FIRST);
        Game::from_moves(rules, &self.moves, turn).map_err(|error| bad_moves(error.to_string()))
    }
}

/// A move that had a better alternative.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Finding {
    /// Its place in `moves`, from 0.
    pub index: usize,
    /// What was wrong with it.
    pub fault: Fault,
    /// The mover's prospects with the better line.
    pub before: Verdict,
    /// The mover's prospects after the move; `null` among three or more.
    pub after: Option<Verdict>,
    /// What to play instead, and how the game would go on.
    pub better: Vec<Move>,
}

/// What was wrong with a move.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// There was a win at once, or a proved win and none was found after the move.
    MissedWin,
    /// The move provably loses, and another was not shown to.
    LosingMove,
    /// The estimate fell sharply.
    Mistake,
    /// A fault from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
