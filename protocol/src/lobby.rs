//! Finding somebody to play, or a game to watch.

use derive_new::new;
use oxo_rules::Preset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::games::{GamePage, GameSummary};
use crate::player::Handle;
use crate::state::Clock;
use crate::tournament::TournamentSummary;

/// The body of `lobby`.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct Follow {
    /// True sends it again after each change, and false stops that. Left out, it changes nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub follow: Option<bool>,
}

/// What is going on. It is the same for everyone, so its games have no `you`. Nor have they a `turn`, with which it
/// would change at every move.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Lobby {
    /// The first page of listed rooms with a free seat.
    pub open: GamePage,
    /// The first page of listed games that are under way.
    pub live: GamePage,
    /// The live game with the best players.
    pub featured: Option<GameSummary>,
    /// The bots that are online and take challenges.
    pub bots: Vec<Handle>,
    /// How many players wait for a quick match.
    pub seeking: usize,
    /// The newest listed tournaments that are open or running.
    pub tournaments: Vec<TournamentSummary>,
}

/// The body of `seek`. Every field may be left out.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Seek {
    /// The side of the board; 3 by default.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<i64>,
    /// How many in a row win; the size by default.
    #[serde(skip_serializing_if = "is_default")]
    pub k: Option<i64>,
    /// How many seats; 2 by default.
    #[serde(skip_serializing_if = "is_default")]
    pub players: Option<i64>,
    /// 3 minutes and 2 seconds a move by default.
    #[serde(skip_serializing_if = "is_default")]
    pub clock: Option<Clock>,
    /// Whether the game is to be rated.
    #[serde(skip_serializing_if = "is_default")]
    pub rated: Option<bool>,
    /// For a person's unrated game: whether a bot will do if no person comes soon.
    #[serde(skip_serializing_if = "is_default")]
    pub bots: Option<bool>,
    /// Makes the request safe to repeat: one player and one key give one game.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
}

/// The body of `stay`.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Stay {
    /// The only boards on which to be given quick matches; any board by default.
    #[serde(skip_serializing_if = "is_default")]
    pub presets: Option<Vec<Preset>>,
}
