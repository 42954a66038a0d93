//! The settings of a new room.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::state::Clock;

/// The body of `create`. Every field may be left out.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Create {
    /// The side of the board; 3 by default.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<i64>,
    /// How many in a row win; the size by default.
    #[serde(skip_serializing_if = "is_default")]
    pub k: Option<i64>,
    /// How many seats; by default 2, or as many as the request fills.
    #[serde(skip_serializing_if = "is_default")]
    pub players: Option<i64>,
    /// The creator's symbol; X by default.
    #[serde(skip_serializing_if = "is_default")]
    pub symbol: Option<String>,
    /// The only symbols that seats may use.
    #[serde(skip_serializing_if = "is_default")]
    pub symbols: Option<Vec<String>>,
    /// No clock by default.
    #[serde(skip_serializing_if = "is_default")]
    pub clock: Option<Clock>,
    /// Seats the server's bot of this level.
    #[serde(skip_serializing_if = "is_default")]
    pub opponent: Option<String>,
    /// Seats one of the server's bots for each level, after `opponent`.
    #[serde(skip_serializing_if = "is_default")]
    pub opponents: Option<Vec<String>>,
    /// Gives the creator these seats, for play at one screen.
    #[serde(skip_serializing_if = "is_default")]
    pub local: Option<Vec<LocalSeat>>,
    /// Whether a line longer than `k` fails to win.
    #[serde(skip_serializing_if = "is_default")]
    pub exact: Option<bool>,
    /// Whether the game is drawn once nobody can complete a line.
    #[serde(skip_serializing_if = "is_default")]
    pub early_draw: Option<bool>,
    /// Who starts the first game; the creator by default.
    #[serde(skip_serializing_if = "is_default")]
    pub first: Option<First>,
    /// Whether strangers may find the room; private by default.
    #[serde(skip_serializing_if = "is_default")]
    pub listed: Option<bool>,
    /// Whether the games are rated, which takes a preset's board and a clock.
    #[serde(skip_serializing_if = "is_default")]
    pub rated: Option<bool>,
    /// Keeps the other seat for this player, and tells them: an id, a claimed name, or `name#tag`.
    #[serde(skip_serializing_if = "is_default")]
    pub challenge: Option<String>,
    /// Makes the request safe to repeat: one player and one key give one room.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
}

/// One of the seats that a creator holds at a shared screen.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct LocalSeat {
    /// The creator's own name by default.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The first free symbol by default.
    #[serde(skip_serializing_if = "is_default")]
    pub symbol: Option<String>,
}

/// Who starts a room's first game.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum First {
    /// Seat 0.
    Creator,
    /// Seat 1.
    Opponent,
    /// A seat that the server draws.
    Random,
}
