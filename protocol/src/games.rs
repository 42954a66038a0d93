//! Lists of games.

use derive_new::new;
use oxo_rules::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::id::{GameId, TournamentId};
use crate::player::{Handle, Rating};
use crate::state::{Clock, EndReason, Occupant, Status};

/// The body of `games`. Every field may be left out.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Games {
    /// Which games; all of the player's own by default.
    #[serde(skip_serializing_if = "is_default")]
    pub filter: Option<GameFilter>,
    /// Lists this player's games in listed rooms instead: an id, a claimed name, or `name#tag`.
    #[serde(skip_serializing_if = "is_default")]
    pub player: Option<String>,
    /// The `next` of the page before.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor: Option<String>,
    /// The most games wanted.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<u32>,
}

/// Which games to list.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GameFilter {
    /// The player's own games that are waiting, running or paused.
    Active,
    /// The player's own finished games.
    Finished,
    /// The challenges that wait for the player's answer.
    Challenges,
    /// Anyone's unfinished games in listed rooms, while a player is there.
    Listed,
    /// Those of them that have a free seat.
    Open,
    /// Those of them that are under way.
    Live,
    /// Anyone's finished games in listed rooms.
    Recent,
}

/// The body of `replay` and `ratings`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Replay {
    /// `ROOM-N`, or `ROOM` for its latest game.
    pub game: GameId,
}

/// Part of a list of games.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct GamePage {
    /// Newest first.
    pub games: Vec<GameSummary>,
    /// The `cursor` of the next page; `null` on the last.
    pub next: Option<String>,
}

/// One game in a list.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct GameSummary {
    /// `ROOM-N`.
    pub game: GameId,
    /// Where the game stands.
    pub status: Status,
    /// The side of the board.
    pub size: u8,
    /// How many in a row win.
    pub k: u8,
    /// Who sits where; `null` for a free seat.
    #[new(default)]
    pub seats: Vec<Option<Occupant>>,
    /// The seats that the asker holds.
    #[new(default)]
    pub you: Vec<Seat>,
    /// The seat to move, in a game that is running or paused.
    #[new(default)]
    pub turn: Option<Seat>,
    /// Who won a finished game; `null` for a draw too.
    #[new(default)]
    pub winner: Option<Seat>,
    /// Why a finished game ended.
    #[new(default)]
    pub reason: Option<EndReason>,
    /// When the game was opened, in milliseconds since 1970.
    pub created_ms: i64,
    /// The time control.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub clock: Option<Clock>,
    /// Whether a line longer than `k` fails to win.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub exact: bool,
    /// For a rated game, each seat's rating: after that game if it was rated, and otherwise as it stands.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub ratings: Vec<Option<Rating>>,
    /// Whom the other seat is for.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub challenged: Option<Handle>,
    /// The tournament that the game is part of.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub tournament: Option<TournamentId>,
}
