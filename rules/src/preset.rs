//! The named standard settings. Only games on these can be rated.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::opening::OpeningRule;
use crate::rules::Rules;
use crate::ruleset::Ruleset;
use crate::variant::Variant;

/// A named standard ruleset. Each has its own ratings.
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
    /// Exactly five in a row on a 15×15 board, with the opening rule Swap2.
    Gomoku,
    /// Renju, with no opening rule.
    Renju,
    /// Ultimate tic-tac-toe.
    Ultimate,
    /// Four in a row with gravity, on 7 columns and 6 rows, for two players.
    Gravity,
}

impl Preset {
    /// The presets of plain K in a row, from the shortest game to the longest. [`Self::rules`] describes these in full,
    /// so the list will not grow. [`Self::all`] has the others too.
    pub const ALL: &[Self] = &[Self::Classic, Self::Four, Self::Five, Self::Party];

    /// Every preset: the plain ones, and then those with a variant or an opening rule.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().chain([Self::Gomoku, Self::Renju, Self::Ultimate, Self::Gravity])
    }

    /// The plain preset that has these rules, if any.
    pub fn of(rules: Rules) -> Option<Self> {
        Self::of_ruleset(&rules.into())
    }

    /// The preset that has this ruleset, if any. The early-draw setting is ignored, because it changes no result.
    pub fn of_ruleset(ruleset: &Ruleset) -> Option<Self> {
        let wanted = Ruleset { rules: ruleset.rules.with_early_draw(false), ..ruleset.clone() };
        Self::all().find(|preset| preset.ruleset() == wanted)
    }

    /// The preset's basic rules, which leave out its variant and its opening rule.
    pub fn rules(self) -> Rules {
        self.ruleset().rules()
    }

    /// The preset's ruleset.
    pub fn ruleset(self) -> Ruleset {
        let rules = |size, k, players| Rules::new(size, k, players).expect("a preset is within the ranges");
        let variant = |variant, size, k| Ruleset { variant: Some(variant), ..rules(size, k, 2).into() };
        match self {
            Self::Classic => rules(3, 3, 2).into(),
            Self::Four => rules(6, 4, 2).into(),
            Self::Five => rules(15, 5, 2).into(),
            Self::Party => rules(12, 4, 3).into(),
            Self::Gomoku => {
                Ruleset { opening_rule: Some(OpeningRule::Swap2), ..rules(15, 5, 2).with_exact(true).into() }
            }
            Self::Renju => variant(Variant::Renju, 15, 5),
            Self::Ultimate => variant(Variant::Ultimate, 9, 3),
            Self::Gravity => Ruleset { rows: 6, ..variant(Variant::Gravity, 7, 4) },
        }
    }

    /// The preset's name in messages and URLs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Four => "four",
            Self::Five => "five",
            Self::Party => "party",
            Self::Gomoku => "gomoku",
            Self::Renju => "renju",
            Self::Ultimate => "ultimate",
            Self::Gravity => "gravity",
        }
    }
}
