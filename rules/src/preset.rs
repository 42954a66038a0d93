//! The boards that give a real game, and so have ratings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::Rules;

/// A board with a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Preset {
    /// 3×3.
    Classic,
    /// Four in a row on 6×6.
    Four,
    /// Five in a row on 15×15.
    Five,
    /// Four in a row on 12×12, for three.
    Party,
}

impl Preset {
    /// From the shortest game to the longest.
    pub const ALL: &[Self] = &[Self::Classic, Self::Four, Self::Five, Self::Party];

    /// The preset that is played by `rules`. An early draw changes no result, so it is left out of account.
    pub fn of(rules: Rules) -> Option<Self> {
        Self::ALL.iter().copied().find(|preset| preset.rules() == rules.with_early_draw(false))
    }

    /// What it stands for.
    pub fn rules(self) -> Rules {
        let (size, k, players) = match self {
            Self::Classic => (3, 3, 2),
            Self::Four => (6, 4, 2),
            Self::Five => (15, 5, 2),
            Self::Party => (12, 4, 3),
        };
        Rules::new(size, k, players).expect("a preset is within the ranges")
    }

    /// As it is written in messages and addresses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Four => "four",
            Self::Five => "five",
            Self::Party => "party",
        }
    }
}
