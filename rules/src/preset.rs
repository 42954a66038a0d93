//! The named standard settings. Only games on these can be rated.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::Rules;

/// A named standard combination of board size, line length and number of players. Each has its own ratings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Preset {
    /// Three in a row on a 3×3 board, for two players.
    Classic,
    /// Four in a row on a 6×6 board, for two players.
    Four,
    /// Five in a row on a 15×15 board, for two players.
    Five,
    /// Four in a row on a 12×12 board, for three players.
    Party,
}

impl Preset {
    /// Every preset, from the shortest game to the longest.
    pub const ALL: &[Self] = &[Self::Classic, Self::Four, Self::Five, Self::Party];

    /// The preset that has these rules, if any. The early-draw setting is ignored, because it changes no result.
    pub fn of(rules: Rules) -> Option<Self> {
        Self::ALL.iter().copied().find(|preset| preset.rules() == rules.with_early_draw(false))
    }

    /// The preset's rules.
    pub fn rules(self) -> Rules {
        let (size, k, players) = match self {
            Self::Classic => (3, 3, 2),
            Self::Four => (6, 4, 2),
            Self::Five => (15, 5, 2),
            Self::Party => (12, 4, 3),
        };
        Rules::new(size, k, players).expect("a preset is within the ranges")
    }

    /// The preset's name in messages and URLs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Four => "four",
            Self::Five => "five",
            Self::Party => "party",
        }
    }
}
