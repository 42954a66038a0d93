//! The computer's levels, and a player's record against them.

use derive_new::new;
use oxo_rules::{Ruleset, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::player::Tally;
use crate::ruleset::{HasRuleset, VariantFields};

/// One level of the server's built-in bots.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct ComputerLevel {
    /// The name that `create` accepts as `opponent`.
    pub level: String,
    /// The name to show to people.
    pub title: String,
}

/// A player's results against the computer in one kind of game. Games from a starting position are left out.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ComputerRecord {
    /// The number of columns on the board, and of rows unless there is `rows`.
    pub size: u8,
    /// The number of marks in a row that wins.
    pub k: u8,
    /// The number of seats.
    pub players: u8,
    /// If true, a line longer than `k` does not win.
    pub exact: bool,
    /// The variant and the opening rule.
    #[serde(flatten)]
    pub variant: VariantFields,
    /// The results against all levels together.
    #[serde(flatten)]
    pub tally: Tally,
    /// The results against each level that has been played, weakest first.
    pub levels: Vec<LevelRecord>,
    /// The highest level that the player has beaten, or `null` if they have beaten none.
    pub beaten: Option<String>,
}

impl HasRuleset for ComputerRecord {
    fn setup(&self) -> Setup {
        self.variant.setup(Some(self.size.into()), Some(self.k.into()), Some(self.players.into()), self.exact)
    }

    fn set_ruleset(&mut self, ruleset: &Ruleset) {
        let rules = ruleset.rules();
        (self.size, self.k, self.players, self.exact) = (rules.size(), rules.k(), rules.players(), rules.exact());
        self.variant = VariantFields::of(ruleset);
    }
}

/// A player's results against one level.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct LevelRecord {
    /// The level's name, as in `welcome`.
    pub level: String,
    /// The results, from the player's point of view.
    #[serde(flatten)]
    pub tally: Tally,
}
