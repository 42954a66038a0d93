//! The time control of a game.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::limits::SLOW_CLOCK_MS;

/// A time control. Each player starts with `initial_ms`, and gains `increment_ms` with each of their moves.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Clock {
    /// The time that each player starts with, in milliseconds.
    pub initial_ms: i64,
    /// The time added to a player's clock after each of their moves, in milliseconds.
    #[serde(default)]
    pub increment_ms: i64,
    /// If true, a player has `initial_ms` for every move, and unused time is not carried over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per_move: bool,
}

impl Clock {
    /// A Fischer clock: one allowance for the whole game, and an increment after each move.
    pub const fn new(initial_ms: i64, increment_ms: i64) -> Self {
        Self { initial_ms, increment_ms, per_move: false }
    }

    /// Whether the time is so short that network latency alone could make a bot lose. With such a clock, no bot stands
    /// in for a missing opponent in a quick match, and oxo's bots decline rated challenges.
    pub fn is_hurried(self) -> bool {
        self.initial_ms < if self.per_move { 1000 } else { 30_000 }
    }

    /// Whether the players have so much time that they are not expected to stay connected.
    pub fn is_slow(self) -> bool {
        self.initial_ms.saturating_add(self.increment_ms) >= SLOW_CLOCK_MS
    }

    /// A clock that gives the same time for each move.
    pub const fn per_move(ms: i64) -> Self {
        Self { initial_ms: ms, increment_ms: 0, per_move: true }
    }
}
