//! Messages for the lobby and for matchmaking, with which a player finds an opponent or a game to watch.

use derive_new::new;
use oxo_rules::{Preset, Ruleset, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::common::is_default;
use crate::games::{GamePage, GameSummary};
use crate::player::Handle;
use crate::ruleset::{HasRuleset, VariantFields};
use crate::tournament::TournamentSummary;

/// The body of `lobby`, which fetches the lobby and may subscribe to it.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct Follow {
    /// True subscribes, so that `lobby` is sent again after each change. False unsubscribes. If it is omitted, the
    /// subscription stays as it is.
    #[serde(skip_serializing_if = "is_default")]
    pub follow: Option<bool>,
    /// With `follow`, asks for a `patch` after a change, where that is shorter than the whole message.
    #[serde(skip_serializing_if = "is_default")]
    #[new(default)]
    pub patches: bool,
}

/// The public overview of a server. Everyone gets the same one, so `you` is empty in its games. Their `turn` is `null`,
/// so that the lobby does not change with every move.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Lobby {
    /// The first page of the listed games that have a free seat.
    pub open: GamePage,
    /// The first page of the listed games that have started.
    pub live: GamePage,
    /// The live game whose weakest player has the highest rating, or `null` if no game is live.
    pub featured: Option<GameSummary>,
    /// The bots that are online and accept challenges.
    pub bots: Vec<Handle>,
    /// The number of players who are waiting for a quick match.
    pub seeking: usize,
    /// The newest listed tournaments that are open or running.
    pub tournaments: Vec<TournamentSummary>,
    /// The settings that the players in `seeking` have asked for, the longest waiting first. It has at most 20 entries.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seeks: Vec<SeekGroup>,
}

/// The players who are waiting for a quick match with the same settings. A `seek` with these settings can match them.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct SeekGroup {
    /// The number of columns on the board, and of rows unless there is `rows`.
    pub size: u8,
    /// The number of marks in a row that wins.
    pub k: u8,
    /// The number of players in a game.
    pub players: u8,
    /// The time control.
    pub clock: Clock,
    /// True if the game is to be rated.
    pub rated: bool,
    /// True if those who wait are bots. People are matched only with people.
    pub bot: bool,
    /// How many are waiting. The recipient is among them if they have sent such a `seek`.
    #[new(default)]
    pub waiting: usize,
    /// If true, a line longer than `k` does not win.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub exact: bool,
    /// The variant, the opening rule and the starting moves.
    #[serde(flatten)]
    #[new(default)]
    pub variant: VariantFields,
}

impl HasRuleset for SeekGroup {
    fn setup(&self) -> Setup {
        self.variant.setup(Some(self.size.into()), Some(self.k.into()), Some(self.players.into()), self.exact)
    }

    fn set_ruleset(&mut self, ruleset: &Ruleset) {
        let rules = ruleset.rules();
        (self.size, self.k, self.players, self.exact) = (rules.size(), rules.k(), rules.players(), rules.exact());
        self.variant = VariantFields::of(ruleset);
    }
}

/// The body of `seek`: the settings of the quick match that the sender wants. Every field is optional.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Seek {
    /// The number of rows and of columns on the board. The default is the variant's, or else 3.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<i64>,
    /// The number of marks in a row that wins. The default is the variant's, or else `size`.
    #[serde(skip_serializing_if = "is_default")]
    pub k: Option<i64>,
    /// The number of players. The default is 2.
    #[serde(skip_serializing_if = "is_default")]
    pub players: Option<i64>,
    /// The time control. The default is 3 minutes, with an increment of 2 seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub clock: Option<Clock>,
    /// If true, the game is rated. The default is false.
    #[serde(skip_serializing_if = "is_default")]
    pub rated: Option<bool>,
    /// If true, a person accepts a bot, or else the computer, when no other person is found soon. It applies to unrated
    /// games.
    #[serde(skip_serializing_if = "is_default")]
    pub bots: Option<bool>,
    /// An idempotency key. A player who repeats a key gets the same game, so the request is safe to retry.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
    /// If true, a line longer than `k` does not win. The default is false.
    #[serde(skip_serializing_if = "is_default")]
    pub exact: Option<bool>,
    /// The variant, the opening rule and the starting moves.
    #[serde(flatten)]
    pub variant: VariantFields,
}

impl HasRuleset for Seek {
    fn setup(&self) -> Setup {
        self.variant.setup(self.size, self.k, self.players, self.exact == Some(true))
    }

    fn set_ruleset(&mut self, ruleset: &Ruleset) {
        let Setup { size, k, players, exact, .. } = ruleset.setup();
        (self.size, self.k, self.players, self.exact) = (size, k, players, exact.then_some(true));
        self.variant = VariantFields::of(ruleset);
    }
}

/// The body of `stay`, with which a bot makes itself available for challenges and quick matches.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Stay {
    /// The presets on which the bot accepts quick matches. By default it accepts any board.
    #[serde(skip_serializing_if = "is_default")]
    pub presets: Option<Vec<Preset>>,
}
