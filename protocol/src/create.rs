//! The request that creates a room, with all of the room's settings.

use derive_new::new;
use oxo_rules::{Ruleset, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::common::is_default;
use crate::ruleset::{HasRuleset, VariantFields};

/// The body of `create`: the settings of a new room. Every field is optional.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Create {
    /// The number of rows and of columns on the board, from 3 to 20. The default is the variant's, or else 3.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<i64>,
    /// The number of marks in a row that wins, from 3 to `size`. The default is the variant's, or else `size`.
    #[serde(skip_serializing_if = "is_default")]
    pub k: Option<i64>,
    /// The number of seats, from 2 to `size` - 1. The default is 2, or the number that this request fills.
    #[serde(skip_serializing_if = "is_default")]
    pub players: Option<i64>,
    /// The creator's symbol, which is one visible character. The default is X, or the first of `symbols`.
    #[serde(skip_serializing_if = "is_default")]
    pub symbol: Option<String>,
    /// The only symbols that players may use, in the order in which they are assigned. By default any is allowed.
    #[serde(skip_serializing_if = "is_default")]
    pub symbols: Option<Vec<String>>,
    /// The time control. By default the games have no clock.
    #[serde(skip_serializing_if = "is_default")]
    pub clock: Option<Clock>,
    /// The level of a built-in bot to play against. `welcome` lists the levels.
    #[serde(skip_serializing_if = "is_default")]
    pub opponent: Option<String>,
    /// The levels of further built-in bots, one for each bot. They are seated after `opponent`.
    #[serde(skip_serializing_if = "is_default")]
    pub opponents: Option<Vec<String>>,
    /// The seats that the creator holds, for several people who play at one screen.
    #[serde(skip_serializing_if = "is_default")]
    pub local: Option<Vec<LocalSeat>>,
    /// If true, a line longer than `k` does not win. The default is false.
    #[serde(skip_serializing_if = "is_default")]
    pub exact: Option<bool>,
    /// If true, the game is drawn as soon as nobody can complete a line. The default is false.
    #[serde(skip_serializing_if = "is_default")]
    pub early_draw: Option<bool>,
    /// Who moves first in the room's first game. The default is the creator.
    #[serde(skip_serializing_if = "is_default")]
    pub first: Option<First>,
    /// If true, the room and its games appear in the lobby and in public lists. By default the room is private.
    #[serde(skip_serializing_if = "is_default")]
    pub listed: Option<bool>,
    /// If true, the games change the players' ratings. This requires a clock and the settings of a preset.
    #[serde(skip_serializing_if = "is_default")]
    pub rated: Option<bool>,
    /// The player to challenge, given as an id, a claimed name or `name#tag`. The other seat is reserved for them, and
    /// they get a `challenge` notice.
    #[serde(skip_serializing_if = "is_default")]
    pub challenge: Option<String>,
    /// Whether a player may ask for a `hint` against another player. With true, everyone in the room is shown each hint.
    /// With false, hints are refused. If it is omitted, hints are given and nobody else is told.
    #[serde(skip_serializing_if = "is_default")]
    pub hints: Option<bool>,
    /// An idempotency key. A player who repeats a key gets the same room, so the request is safe to retry.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
    /// The variant, the opening rule and the starting moves.
    #[serde(flatten)]
    pub variant: VariantFields,
}

impl HasRuleset for Create {
    fn setup(&self) -> Setup {
        let mut setup = self.variant.setup(self.size, self.k, self.players, self.exact == Some(true));
        setup.early_draw = self.early_draw == Some(true);
        setup
    }

    fn set_ruleset(&mut self, ruleset: &Ruleset) {
        let Setup { size, k, players, exact, early_draw, .. } = ruleset.setup();
        (self.size, self.k, self.players) = (size, k, players);
        (self.exact, self.early_draw) = (exact.then_some(true), early_draw.then_some(true));
        self.variant = VariantFields::of(ruleset);
    }
}

/// One of the seats that a room's creator holds when several people play at one screen.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct LocalSeat {
    /// The name shown for this seat. The default is the creator's own name.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The symbol of this seat. The default is the first symbol that is free.
    #[serde(skip_serializing_if = "is_default")]
    pub symbol: Option<String>,
}

/// Who moves first in a room's first game.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum First {
    /// The creator, who has seat 0, moves first.
    Creator,
    /// The player in seat 1 moves first.
    Opponent,
    /// The server picks the first seat to move at random.
    Random,
}
