//! Tournaments: how they are asked for, and how they stand.

use std::fmt;

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::common::is_default;
use crate::id::{PlayerId, RoomId, TournamentId};
use crate::player::{Handle, Tally};
use crate::state::EndReason;
use crate::text::Title;

/// The body of `create_tournament`. Every field may be left out.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct CreateTournament {
    /// "Tournament" by default.
    #[serde(skip_serializing_if = "is_default")]
    pub title: Option<String>,
    /// A round robin by default.
    #[serde(skip_serializing_if = "is_default")]
    pub system: Option<System>,
    /// The most rounds of a Swiss tournament. By default, enough for the number of entrants.
    #[serde(skip_serializing_if = "is_default")]
    pub rounds: Option<i64>,
    /// The side of the board; 3 by default.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<i64>,
    /// How many in a row win; the size by default.
    #[serde(skip_serializing_if = "is_default")]
    pub k: Option<i64>,
    /// The time for each move; 10 seconds by default.
    #[serde(skip_serializing_if = "is_default")]
    pub move_ms: Option<i64>,
    /// Whether both games of a pairing start from the same few random moves.
    #[serde(skip_serializing_if = "is_default")]
    pub opening: Option<bool>,
    /// Whether its games are rated, where both players are people or both are bots.
    #[serde(skip_serializing_if = "is_default")]
    pub rated: Option<bool>,
    /// Whether strangers may find it and its games; private by default.
    #[serde(skip_serializing_if = "is_default")]
    pub listed: Option<bool>,
    /// Makes the request safe to repeat: one player and one key give one tournament.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
}

/// Who meets whom.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum System {
    /// Everyone meets everyone.
    #[default]
    RoundRobin,
    /// In each round, those who stand closest and have not met.
    Swiss,
    /// A system from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The body of a request that only names a tournament.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct InTournament {
    /// The tournament.
    pub tournament: TournamentId,
}

/// The body of `tournament`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct FollowTournament {
    /// The tournament.
    pub tournament: TournamentId,
    /// True sends it again after each change, and false stops that. Left out, it changes nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follow: Option<bool>,
}

/// The body of `remove_entrant`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct RemoveEntrant {
    /// The tournament.
    pub tournament: TournamentId,
    /// Who is to go.
    pub player: PlayerId,
}

/// The body of `replay_pairing`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct ReplayPairing {
    /// The tournament.
    pub tournament: TournamentId,
    /// The place in its `pairings`, from 0.
    pub pairing: usize,
}

/// The body of `tournaments`. Every field may be left out.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Tournaments {
    /// Those that the asker organises or has entered, and not the listed ones.
    #[serde(skip_serializing_if = "is_default")]
    pub mine: Option<bool>,
    /// The `next` of the page before.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor: Option<String>,
    /// The most tournaments wanted.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<u32>,
}

/// Part of a list of tournaments.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct TournamentPage {
    /// Newest first.
    pub tournaments: Vec<TournamentSummary>,
    /// The `cursor` of the next page; `null` on the last.
    pub next: Option<String>,
}

/// One tournament in a list.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct TournamentSummary {
    /// Its id.
    pub tournament: TournamentId,
    /// Who runs it.
    pub organiser: Handle,
    /// How far it has got.
    pub status: TournamentStatus,
    /// How many have entered.
    pub players: usize,
    /// When it was made, in milliseconds since 1970.
    pub created_ms: i64,
    /// What is played.
    pub settings: TournamentSettings,
}

/// What `create_tournament` asked for, with the defaults filled in.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct TournamentSettings {
    /// What it is called.
    pub title: Title,
    /// Who meets whom.
    pub system: System,
    /// The most rounds, if the organiser named a number.
    #[new(default)]
    pub rounds: Option<u32>,
    /// The side of the board.
    pub size: u8,
    /// How many in a row win.
    pub k: u8,
    /// The time for each move.
    pub move_ms: u64,
    /// Whether games start from random moves.
    #[new(default)]
    pub opening: bool,
    /// Whether games are rated.
    #[new(default)]
    pub rated: bool,
    /// Whether strangers may find it.
    #[new(default)]
    pub listed: bool,
}

impl TournamentSettings {
    /// The time for a move where the organiser names none.
    pub const USUAL_MOVE_MS: u32 = 10_000;
    /// The title where the organiser names none.
    pub const USUAL_TITLE: &str = "Tournament";
}

/// How far a tournament has got. There will be no others.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TournamentStatus {
    /// Anyone with the id may enter.
    Open,
    /// Games are being played.
    Running,
    /// Every game has its result.
    Finished,
    /// The organiser stopped it.
    Cancelled,
}

impl TournamentStatus {
    /// Whether it is finished or cancelled.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Finished | Self::Cancelled)
    }
}

/// All of a tournament.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Tournament {
    /// What lists show.
    #[serde(flatten)]
    pub summary: TournamentSummary,
    /// How many rounds it has, or would have if it started now.
    pub rounds: u32,
    /// The standings, the best first.
    pub entrants: Vec<Entrant>,
    /// By round. A Swiss round is here once the one before is over.
    pub pairings: Vec<Pairing>,
    /// The tournament that runs this one again.
    #[new(default)]
    pub next_run: Option<TournamentId>,
}

/// One row of the standings.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Entrant {
    /// From 1. Those whom no tie-break parts share a rank.
    pub rank: usize,
    /// Who.
    #[serde(flatten)]
    pub who: Handle,
    /// A win is 1, a draw a half, and a Swiss bye 2.
    pub points: Points,
    /// The sum of the opponents' points. In a Swiss tournament, the first tie-break.
    #[new(default)]
    pub buchholz: Points,
    /// The sum of the opponents' points, each times the points scored against them. The next tie-break; then wins.
    #[new(default)]
    pub sonneborn_berger: Points,
    /// Their games.
    #[serde(flatten)]
    pub tally: Tally,
    /// How many of the losses were forfeits.
    #[new(default)]
    pub forfeits: u32,
    /// The rounds that they sat out.
    #[new(default)]
    pub byes: Vec<u32>,
    /// Whether they have a socket open.
    #[new(default)]
    pub online: bool,
    /// Whether they missed their last two games. Their games are put off until they enter again.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub away: bool,
    /// Whether they withdrew or were removed after the start.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub out: bool,
}

/// Two entrants, and their two games.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Pairing {
    /// From 1.
    pub round: u32,
    /// Their places in `entrants`. The first moves first in the first game, and the second in the second.
    pub entrants: [usize; 2],
    /// The games.
    pub games: [Leg; 2],
}

/// One game of a pairing. It is running while it has a room and no points.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct Leg {
    /// Where it is played. A game that was forfeited before its turn came has none.
    #[serde(skip_serializing_if = "is_default")]
    pub room: Option<RoomId>,
    /// Once it is over, for each of the pairing's entrants.
    #[serde(skip_serializing_if = "is_default")]
    pub points: Option<[Points; 2]>,
    /// Why it ended.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<EndReason>,
}

impl Leg {
    /// Its room, while it is being played.
    pub fn running(&self) -> Option<RoomId> {
        self.room.filter(|_| self.reason.is_none())
    }
}

/// A number of points, which is exact to a quarter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug, JsonSchema)]
#[schemars(with = "f64")]
pub struct Points {
    /// Four to a point.
    pub quarters: u32,
}

impl Points {
    /// For a game that is drawn.
    pub const DRAW: Self = Self { quarters: 2 };
    /// For a game that is won.
    pub const WIN: Self = Self { quarters: 4 };
}

impl From<Points> for f64 {
    fn from(points: Points) -> Self {
        Self::from(points.quarters) / 4.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.quarters % 4 {
            0 => serializer.serialize_u32(self.quarters / 4),
            _ => serializer.serialize_f64((*self).into()),
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { quarters: (f64::deserialize(deserializer)? * 4.0).round() as u32 })
    }
}
