//! Messages for a ladder: a tournament that pairs its bots by rating, round after round, until it is cancelled.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::TournamentId;
use crate::player::Rating;
use crate::text::VersionLabel;

/// The body of `set_version`, with which an entrant of a ladder says which version of its program plays from now on.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct SetVersion {
    /// The id of the ladder.
    pub tournament: TournamentId,
    /// A label of up to 40 characters, such as a hash of the program. Repeating the current one changes nothing.
    pub version: String,
}

/// An entrant's rating on a ladder, which is separate from every other rating.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct LadderRating {
    /// The present rating.
    #[serde(flatten)]
    pub rating: Rating,
    /// The rating after some of the rounds, oldest first, as `[at_ms, rating]`. The time is Unix time.
    pub history: Vec<[i64; 2]>,
    /// The latest versions of the entrant's program, oldest first.
    pub versions: Vec<BotVersion>,
}

/// One version of a bot's program.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct BotVersion {
    /// The version's number on this ladder, counted from 1.
    pub number: u32,
    /// The label from `set_version`.
    pub label: VersionLabel,
    /// When it took over, as Unix time in milliseconds.
    pub at_ms: i64,
}
