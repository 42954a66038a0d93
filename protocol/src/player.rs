//! How a player appears in any message: their name, their results and their rating.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::id::PlayerId;
use crate::text::{Name, Tag};

/// A player's public identity. Display it as `Ada` if the name is claimed, and otherwise with its tag, as `Ada#k7m2`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Handle {
    /// The player's public id.
    pub player: PlayerId,
    /// The player's name, which is unique only if it is claimed.
    pub name: Name,
    /// The tag that distinguishes players who have the same name. It is omitted if the name is claimed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tag: Option<Tag>,
    /// True if the player is a program.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: bool,
}

impl Handle {
    /// Builds a handle, which gets a tag unless the name is `claimed`.
    pub fn new(player: PlayerId, name: Name, claimed: bool, bot: bool) -> Self {
        Self { player, name, tag: (!claimed).then(|| player.tag()), bot }
    }

    /// Builds a handle for a name that belongs to no player, such as one from an imported file. Its id is all zeros.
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

/// The numbers of games that one player has won, lost and drawn.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    /// The number of games won.
    pub wins: u64,
    /// The number of games lost.
    pub losses: u64,
    /// The number of games drawn.
    pub draws: u64,
}

impl Tally {
    /// The total number of games.
    pub fn games(self) -> u64 {
        self.wins + self.losses + self.draws
    }
}

/// A player's Glicko-2 rating on one preset.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rating {
    /// The rating. A new player starts at 1500.
    pub rating: i32,
    /// The rating deviation, which measures how uncertain the rating is. It starts at 350.
    pub deviation: u32,
    /// True while the deviation is too high for the rating to be reliable.
    #[serde(default, skip_serializing_if = "is_default")]
    pub provisional: bool,
    /// The points that one game added or removed. It is present only where the rating is that after a rated game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub change: Option<i32>,
}

impl Rating {
    /// Builds a current rating, which has no `change`.
    pub fn new(rating: i32, deviation: u32, provisional: bool) -> Self {
        Self { rating, deviation, provisional, change: None }
    }
}

/// Formats a provisional rating as `1500?`, and one with a change as `1662 (+162)`.
impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rating, if self.provisional { "?" } else { "" })?;
        self.change.iter().try_for_each(|change| write!(f, " ({change:+})"))
    }
}
