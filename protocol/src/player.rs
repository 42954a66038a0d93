//! Players as the public sees them: their names, their profiles, and the leaderboard.

use std::fmt;

use derive_new::new;
use oxo_rules::Preset;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::common::is_default;
use crate::id::PlayerId;
use crate::text::{Name, Tag};

/// Who a player is. It is written `Ada` for a claimed name, and otherwise `Ada#k7m2`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Handle {
    /// The player's public id.
    pub player: PlayerId,
    /// Their name.
    pub name: Name,
    /// Left out once the name is claimed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tag: Option<Tag>,
    /// Whether the player is a program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: bool,
}

impl Handle {
    /// A player whose name is `claimed` goes without a tag.
    pub fn new(player: PlayerId, name: Name, claimed: bool, bot: bool) -> Self {
        Self { player, name, tag: (!claimed).then(|| player.tag()), bot }
    }

    /// A name that is no player's, as from a file. Its id is all zeros.
    pub fn nobody(name: Name) -> Self {
        Self::new(PlayerId(Default::default()), name, true, false)
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name)?;
        self.tag.iter().try_for_each(|tag| write!(f, "#{tag}"))
    }
}

/// How some games went for one player.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    /// Games won.
    pub wins: u64,
    /// Games lost.
    pub losses: u64,
    /// Games drawn.
    pub draws: u64,
}

impl Tally {
    /// All of them.
    pub fn games(self) -> u64 {
        self.wins + self.losses + self.draws
    }
}

/// A player's Glicko-2 rating on one preset.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rating {
    /// Everyone starts at 1500.
    pub rating: i32,
    /// How far off it may be. It starts at 350.
    pub deviation: u32,
    /// Whether it still says little.
    #[serde(default, skip_serializing_if = "is_default")]
    pub provisional: bool,
    /// After a game that was rated: what that game added.
    #[serde(default, skip_serializing_if = "is_default")]
    pub change: Option<i32>,
}

impl Rating {
    /// A rating as it stands, with no change.
    pub fn new(rating: i32, deviation: u32, provisional: bool) -> Self {
        Self { rating, deviation, provisional, change: None }
    }
}

/// `1500?`, or `1662 (+162)`.
impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rating, if self.provisional { "?" } else { "" })?;
        self.change.iter().try_for_each(|change| write!(f, " ({change:+})"))
    }
}

/// The body of `profile`.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct ProfileQuery {
    /// An id, a claimed name, or `name#tag`. The asker by default.
    #[serde(skip_serializing_if = "is_default")]
    pub player: Option<String>,
}

/// One player's record.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Profile {
    /// Whose.
    #[serde(flatten)]
    pub who: Handle,
    /// Whether they have a socket open.
    #[new(default)]
    pub online: bool,
    /// When they first came, in milliseconds since 1970.
    pub created_ms: i64,
    /// How many of their games count.
    pub games: u64,
    /// How those went.
    #[serde(flatten)]
    pub tally: Tally,
    /// One for each preset on which they have played a rated game.
    #[serde(deserialize_with = "skip_unknown_presets")]
    #[new(default)]
    pub ratings: Vec<RatingHistory>,
    /// Their most frequent opponents. Anyone else sees only the games in listed rooms.
    #[new(default)]
    pub rivals: Vec<Rival>,
    /// How all their games against the asker went for them, if there were any.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub against_you: Option<Tally>,
}

/// A later version may have more presets.
fn skip_unknown_presets<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<RatingHistory>, D::Error> {
    let all = Vec::<serde_json::Value>::deserialize(deserializer)?;
    let known = all.iter().filter(|rating| Preset::deserialize(&rating["preset"]).is_ok());
    known.map(|rating| RatingHistory::deserialize(rating).map_err(serde::de::Error::custom)).collect()
}

/// A rating, and how it came about.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct RatingHistory {
    /// On which board.
    pub preset: Preset,
    /// As it stands.
    #[serde(flatten)]
    pub current: Rating,
    /// How many rated games it rests on.
    pub games: u64,
    /// After each of the latest of them, oldest first.
    pub history: Vec<RatingPoint>,
}

/// A rating after one game.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct RatingPoint {
    /// Noon (UTC) of that day, in milliseconds since 1970.
    pub at_ms: i64,
    /// The rating.
    pub rating: i32,
}

/// An opponent in a profile.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Rival {
    /// Who.
    #[serde(flatten)]
    pub who: Handle,
    /// For the profile's player.
    #[serde(flatten)]
    pub tally: Tally,
}

/// The body of `leaderboard`. Every field may be left out.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct LeaderboardQuery {
    /// Ranks by the rating on this preset, and not by wins.
    #[serde(skip_serializing_if = "is_default")]
    pub preset: Option<Preset>,
    /// Ranks bots, and not people.
    #[serde(skip_serializing_if = "is_default")]
    pub bots: Option<bool>,
    /// The `next` of the page before.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor: Option<String>,
    /// The most players wanted.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<u32>,
}

/// Part of a leaderboard.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Leaderboard {
    /// The best first.
    pub players: Vec<Placing>,
    /// The `cursor` of the next page; `null` on the last.
    pub next: Option<String>,
}

/// One row of a leaderboard.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Placing {
    /// From 1.
    pub rank: u64,
    /// Who. Offline, where wins are counted by name, the id is all zeros.
    #[serde(flatten)]
    pub who: Handle,
    /// All games that count, or on a preset the rated ones.
    #[serde(flatten)]
    pub tally: Tally,
    /// On a preset.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub rating: Option<Rating>,
}
