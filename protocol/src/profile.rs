//! Profiles and leaderboards: what the server shows of its players' results.

use derive_new::new;
use oxo_rules::Preset;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::common::is_default;
use crate::computer::ComputerRecord;
use crate::player::{Handle, Rating, Tally};
use crate::puzzle::PuzzleProgress;

/// The body of `profile`, which fetches a player's profile.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct ProfileQuery {
    /// The player, given as an id, a claimed name or `name#tag`. The default is the sender.
    #[serde(skip_serializing_if = "is_default")]
    pub player: Option<String>,
}

/// A player's public profile: results, ratings and most frequent opponents.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Profile {
    /// The player whose profile this is.
    #[serde(flatten)]
    pub who: Handle,
    /// True if the player has a connection open.
    #[new(default)]
    pub online: bool,
    /// The time at which the player was created, as Unix time in milliseconds.
    pub created_ms: i64,
    /// The number of the player's games that count for the leaderboard.
    pub games: u64,
    /// The results of those games.
    #[serde(flatten)]
    pub tally: Tally,
    /// The player's rating on each preset on which they have played a rated game.
    #[serde(deserialize_with = "skip_unknown_presets")]
    #[new(default)]
    pub ratings: Vec<RatingHistory>,
    /// The player's most frequent opponents. Other people see only the results of games in listed rooms.
    #[new(default)]
    pub rivals: Vec<Rival>,
    /// This player's results in all their games against the recipient. It is omitted if there are none.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub against_you: Option<Tally>,
    /// The results against other players that do not count for the leaderboard, such as those between a person and a
    /// bot. It is omitted if there are none.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub unranked: Tally,
    /// The results against the computer in each kind of game, the most played first. They count for nothing above.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub computer: Vec<ComputerRecord>,
    /// The player's puzzle rating and streak. It is omitted if they have tried no puzzle.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub puzzles: Option<PuzzleProgress>,
}

/// Drops the ratings of presets that a later release added, so that the rest of the profile can still be read.
fn skip_unknown_presets<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<RatingHistory>, D::Error> {
    let all = Vec::<serde_json::Value>::deserialize(deserializer)?;
    let known = all.iter().filter(|rating| Preset::deserialize(&rating["preset"]).is_ok());
    known.map(|rating| RatingHistory::deserialize(rating).map_err(serde::de::Error::custom)).collect()
}

/// A player's rating on one preset, with its history.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct RatingHistory {
    /// The preset that the rating is for.
    pub preset: Preset,
    /// The current rating.
    #[serde(flatten)]
    pub current: Rating,
    /// The number of rated games that the rating is based on.
    pub games: u64,
    /// The rating after each of the most recent rated games, oldest first.
    pub history: Vec<RatingPoint>,
}

/// A player's rating after one rated game.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct RatingPoint {
    /// The day of the game, as the Unix time in milliseconds of noon (UTC) on that day.
    pub at_ms: i64,
    /// The rating after the game.
    pub rating: i32,
}

/// One of the most frequent opponents in a profile, with the results of the profile's player against them.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Rival {
    /// The opponent.
    #[serde(flatten)]
    pub who: Handle,
    /// The results against this opponent, from the point of view of the profile's player.
    #[serde(flatten)]
    pub tally: Tally,
}

/// The body of `leaderboard`, which fetches a leaderboard one page at a time. Every field is optional.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct LeaderboardQuery {
    /// The preset by whose rating to rank the players. By default they are ranked by wins.
    #[serde(skip_serializing_if = "is_default")]
    pub preset: Option<Preset>,
    /// If true, bots are ranked instead of people.
    #[serde(skip_serializing_if = "is_default")]
    pub bots: Option<bool>,
    /// The `next` value of the previous page. Omit it for the first page.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor: Option<String>,
    /// The maximum number of players on the page. The default is 20, and a page has at most 100.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<u32>,
}

/// One page of a leaderboard.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Leaderboard {
    /// The players, best first.
    pub players: Vec<Placing>,
    /// The `cursor` with which to request the next page, or `null` on the last page.
    pub next: Option<String>,
}

/// One row of a leaderboard: a player with their rank and results.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Placing {
    /// The player's rank, counted from 1. Players with the same wins and losses, or the same rating, share a rank.
    pub rank: u64,
    /// The player. In offline play, where wins are counted by name, the id is all zeros.
    #[serde(flatten)]
    pub who: Handle,
    /// The results of all games that count, or on a preset's leaderboard of the rated games on that preset.
    #[serde(flatten)]
    pub tally: Tally,
    /// The player's rating. It is present only on a preset's leaderboard.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub rating: Option<Rating>,
}
