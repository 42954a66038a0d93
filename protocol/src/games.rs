//! Messages that list games, or ask for a single game.

use derive_new::new;
use oxo_rules::{Ruleset, Seat, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::common::is_default;
use crate::end_reason::EndReason;
use crate::id::{GameId, TournamentId};
use crate::player::{Handle, Rating};
use crate::ruleset::{HasRuleset, VariantFields};
use crate::state::{Occupant, Status};

/// The body of `games`, which lists games one page at a time. Every field is optional.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Games {
    /// Selects the games to list. By default, all of the sender's own games are listed.
    #[serde(skip_serializing_if = "is_default")]
    pub filter: Option<GameFilter>,
    /// Another player whose games to list, given as an id, a claimed name or `name#tag`. Only their games in listed
    /// rooms are included.
    #[serde(skip_serializing_if = "is_default")]
    pub player: Option<String>,
    /// The `next` value of the previous page. Omit it for the first page.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor: Option<String>,
    /// The maximum number of games on the page. The default is 20, and a page has at most 100.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<u32>,
    /// Lists only the games that match.
    #[serde(skip_serializing_if = "is_default")]
    pub search: Option<Box<Search>>,
}

/// The conditions that a game in a list must all meet. Every field is optional.
///
/// One request looks at 1,000 games at most. So a page may be short or empty, and still have a `next`.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Search {
    /// A part of the name of a player other than the sender, in any case. In the library it may be of the title too.
    #[serde(skip_serializing_if = "is_default")]
    pub opponent: String,
    /// The name of a variant, such as `renju`, or of a preset, such as `five`.
    #[serde(skip_serializing_if = "is_default")]
    pub variant: String,
    /// How the game ended.
    #[serde(skip_serializing_if = "is_default")]
    pub result: Option<GameResult>,
    /// The first day, as `2026-06-22`.
    #[serde(skip_serializing_if = "is_default")]
    pub from: String,
    /// The last day.
    #[serde(skip_serializing_if = "is_default")]
    pub to: String,
    /// How far the sender's time zone is ahead of UTC, in minutes. It decides on which day a game was played.
    #[serde(skip_serializing_if = "is_default")]
    pub utc_offset: i16,
}

/// How a game ended for the sender. In a game that is not theirs it is for Black, or whoever moved first.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GameResult {
    /// That player won.
    Won,
    /// Another player won.
    Lost,
    /// It ended, and nobody won.
    Draw,
    /// It has not ended.
    Unfinished,
}

/// Selects the games that `games` lists.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GameFilter {
    /// The sender's own games that are waiting, in progress or paused.
    Active,
    /// The sender's own finished games.
    Finished,
    /// The challenges that the sender has received and not yet answered.
    Challenges,
    /// All unfinished games in listed rooms, except those whose players have all been gone for some time.
    Listed,
    /// The games of `listed` that have a free seat.
    Open,
    /// The games of `listed` that have started.
    Live,
    /// All finished games in listed rooms.
    Recent,
}

/// The body of `replay` and `ratings`, which ask about one game.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Replay {
    /// The id of the game, as `ROOM-N`. A bare room id means the room's latest game.
    pub game: GameId,
}

/// One page of a list of games.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct GamePage {
    /// The games, newest first.
    pub games: Vec<GameSummary>,
    /// The `cursor` with which to request the next page, or `null` on the last page.
    pub next: Option<String>,
}

/// A game as it appears in a list, without its moves.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct GameSummary {
    /// The id of the game, as `ROOM-N`.
    pub game: GameId,
    /// Whether the game is waiting for players, in progress, paused or finished.
    pub status: Status,
    /// The number of columns on the board, and of rows unless there is `rows`.
    pub size: u8,
    /// The number of marks in a row that wins.
    pub k: u8,
    /// The player in each seat, or `null` for a free seat.
    #[new(default)]
    pub seats: Vec<Option<Occupant>>,
    /// The seats that the recipient of this message holds.
    #[new(default)]
    pub you: Vec<Seat>,
    /// The seat to move, or `null` unless the game is in progress or paused.
    #[new(default)]
    pub turn: Option<Seat>,
    /// The seat that won, or `null` if the game is unfinished or nobody won.
    #[new(default)]
    pub winner: Option<Seat>,
    /// The reason why the game ended, or `null` if it is unfinished.
    #[new(default)]
    pub reason: Option<EndReason>,
    /// The time at which the game was created, as Unix time in milliseconds.
    pub created_ms: i64,
    /// The time control. It is omitted if the game has no clock.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub clock: Option<Clock>,
    /// If true, a line longer than `k` does not win.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub exact: bool,
    /// In a rated room, the rating of the player in each seat. It is the rating after this game once the game has been
    /// rated, and otherwise the current one.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub ratings: Vec<Option<Rating>>,
    /// The player for whom the other seat is reserved, if the game is a challenge.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub challenged: Option<Handle>,
    /// The id of the tournament that the game belongs to, if any.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub tournament: Option<TournamentId>,
    /// The milliseconds that the player to move has left. It is given only in the recipient's list of `active` games.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub time_left_ms: Option<u64>,
    /// The variant, the opening rule and the starting moves.
    #[serde(flatten)]
    #[new(default)]
    pub variant: VariantFields,
}

impl HasRuleset for GameSummary {
    fn setup(&self) -> Setup {
        self.variant.setup(Some(self.size.into()), Some(self.k.into()), Some(self.seats.len() as i64), self.exact)
    }

    fn set_ruleset(&mut self, ruleset: &Ruleset) {
        let rules = ruleset.rules();
        (self.size, self.k, self.exact) = (rules.size(), rules.k(), rules.exact());
        self.seats.resize(rules.players().into(), None);
        self.variant = VariantFields::of(ruleset);
    }
}
