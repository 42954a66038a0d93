//! Messages for tournaments: the requests that create and run one, and its standings and pairings.

use derive_new::new;
use oxo_rules::{Ruleset, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::end_reason::EndReason;
use crate::hosting::BotFault;
use crate::id::{PlayerId, RoomId, TournamentId};
use crate::ladder::LadderRating;
use crate::player::{Handle, Tally};
use crate::points::Points;
use crate::ruleset::{HasRuleset, VariantFields};
use crate::text::{Detail, Title};

/// The body of `create_tournament`: the settings of a new tournament. Every field is optional.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct CreateTournament {
    /// The title of the tournament. The default is "Tournament".
    #[serde(skip_serializing_if = "is_default")]
    pub title: Option<String>,
    /// The pairing system. The default is `round_robin`.
    #[serde(skip_serializing_if = "is_default")]
    pub system: Option<System>,
    /// The maximum number of rounds of a Swiss tournament. By default it depends on the number of entrants.
    #[serde(skip_serializing_if = "is_default")]
    pub rounds: Option<i64>,
    /// The number of rows and of columns on the board. The default is the variant's, or else 3.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<i64>,
    /// The number of marks in a row that wins. The default is the variant's, or else `size`.
    #[serde(skip_serializing_if = "is_default")]
    pub k: Option<i64>,
    /// The time for each move, in milliseconds. The default is 10000.
    #[serde(skip_serializing_if = "is_default")]
    pub move_ms: Option<i64>,
    /// If true, both games of a pairing start with the same few random moves.
    #[serde(skip_serializing_if = "is_default")]
    pub opening: Option<bool>,
    /// If true, games between two people or between two bots are rated.
    #[serde(skip_serializing_if = "is_default")]
    pub rated: Option<bool>,
    /// If true, the tournament and its games appear in the lobby and in public lists. By default it is private.
    #[serde(skip_serializing_if = "is_default")]
    pub listed: Option<bool>,
    /// An idempotency key. A player who repeats a key gets the same tournament, so the request is safe to retry.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
    /// If true, a line longer than `k` does not win. The default is false.
    #[serde(skip_serializing_if = "is_default")]
    pub exact: Option<bool>,
    /// Fixes the random order of the entrants and the random openings. It is shown to nobody.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<u64>,
    /// The most games between two hosted bots that are played at a time. By default there is no limit.
    #[serde(skip_serializing_if = "is_default")]
    pub hosted_games: Option<i64>,
    /// The least time from the start of one round of a ladder to the next, in milliseconds. The default is 600000.
    #[serde(skip_serializing_if = "is_default")]
    pub round_ms: Option<i64>,
    /// The variant, the opening rule and the starting moves.
    #[serde(flatten)]
    pub variant: VariantFields,
}

impl HasRuleset for CreateTournament {
    fn setup(&self) -> Setup {
        self.variant.setup(self.size, self.k, None, self.exact == Some(true))
    }

    fn set_ruleset(&mut self, ruleset: &Ruleset) {
        let Setup { size, k, exact, .. } = ruleset.setup();
        (self.size, self.k, self.exact) = (size, k, exact.then_some(true));
        self.variant = VariantFields::of(ruleset);
    }
}

/// The pairing system of a tournament, which decides who plays whom.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum System {
    /// Every entrant plays every other entrant.
    #[default]
    RoundRobin,
    /// Each round pairs entrants who are close in the standings and have not played each other.
    Swiss,
    /// Each round pairs the bots that are online by rating. Bots may enter at any time, and it runs until it is cancelled.
    Ladder = 3,
    /// A pairing system that was added in a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown = 2,
}

/// The body of a request that needs only a tournament.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct InTournament {
    /// The id of the tournament.
    pub tournament: TournamentId,
}

/// The body of `tournament`, which fetches a tournament and may subscribe to it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct FollowTournament {
    /// The id of the tournament.
    pub tournament: TournamentId,
    /// True subscribes, so that `tournament` is sent again after each change. False unsubscribes. If it is omitted, the
    /// subscription stays as it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follow: Option<bool>,
    /// With `follow`, asks for a `patch` after a change, where that is shorter than the whole message.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub patches: bool,
}

/// The body of `remove_entrant`, with which the organiser removes an entrant.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct RemoveEntrant {
    /// The id of the tournament.
    pub tournament: TournamentId,
    /// The id of the player to remove.
    pub player: PlayerId,
}

/// The body of `replay_pairing`, with which the organiser has a pairing's forfeited games played again.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct ReplayPairing {
    /// The id of the tournament.
    pub tournament: TournamentId,
    /// The index of the pairing in the tournament's `pairings`, counted from 0.
    pub pairing: usize,
}

/// The body of `tournaments`, which lists tournaments one page at a time. Every field is optional.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Tournaments {
    /// If true, the list has the tournaments that the sender organises or has entered. By default it has the listed
    /// ones.
    #[serde(skip_serializing_if = "is_default")]
    pub mine: Option<bool>,
    /// The `next` value of the previous page. Omit it for the first page.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor: Option<String>,
    /// The maximum number of tournaments on the page. The default is 20, and a page has at most 100.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<u32>,
}

/// One page of a list of tournaments.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct TournamentPage {
    /// The tournaments, newest first.
    pub tournaments: Vec<TournamentSummary>,
    /// The `cursor` with which to request the next page, or `null` on the last page.
    pub next: Option<String>,
}

/// A tournament as it appears in a list, without its standings and pairings.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct TournamentSummary {
    /// The id of the tournament.
    pub tournament: TournamentId,
    /// The player who created the tournament and runs it.
    pub organiser: Handle,
    /// Whether the tournament is open for entry, running, finished or cancelled.
    pub status: TournamentStatus,
    /// The number of entrants.
    pub players: usize,
    /// The time at which the tournament was created, as Unix time in milliseconds.
    pub created_ms: i64,
    /// The settings that the tournament was created with.
    pub settings: TournamentSettings,
}

/// The settings from `create_tournament`, with the defaults filled in.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct TournamentSettings {
    /// The title of the tournament.
    pub title: Title,
    /// The pairing system.
    pub system: System,
    /// The maximum number of rounds, or `null` if the organiser gave none.
    #[new(default)]
    pub rounds: Option<u32>,
    /// The number of columns on the board, and of rows unless there is `rows`.
    pub size: u8,
    /// The number of marks in a row that wins.
    pub k: u8,
    /// The time for each move, in milliseconds.
    pub move_ms: u64,
    /// If true, both games of a pairing start with the same few random moves.
    #[new(default)]
    pub opening: bool,
    /// If true, games between two people or between two bots are rated.
    #[new(default)]
    pub rated: bool,
    /// If true, the tournament and its games appear in the lobby and in public lists.
    #[new(default)]
    pub listed: bool,
    /// If true, a line longer than `k` does not win.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub exact: bool,
    /// On a ladder, the least time from the start of one round to the next, in milliseconds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub round_ms: Option<u64>,
    /// The variant, the opening rule and the starting moves.
    #[serde(flatten)]
    #[new(default)]
    pub variant: VariantFields,
}

impl HasRuleset for TournamentSettings {
    fn setup(&self) -> Setup {
        self.variant.setup(Some(self.size.into()), Some(self.k.into()), None, self.exact)
    }

    fn set_ruleset(&mut self, ruleset: &Ruleset) {
        let rules = ruleset.rules();
        (self.size, self.k, self.exact) = (rules.size(), rules.k(), rules.exact());
        self.variant = VariantFields::of(ruleset);
    }
}

impl TournamentSettings {
    /// The default time for each move, in milliseconds.
    pub const USUAL_MOVE_MS: u32 = 10_000;
    /// The default time between a ladder's rounds, in milliseconds.
    pub const USUAL_ROUND_MS: u32 = 600_000;
    /// The default title.
    pub const USUAL_TITLE: &str = "Tournament";
}

/// The stage that a tournament is in. No later release will add a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TournamentStatus {
    /// The tournament has not started, and anyone who has its id may enter.
    Open,
    /// The entry is closed, and games are being played.
    Running,
    /// Every game has a result.
    Finished,
    /// The organiser or the operator cancelled the tournament.
    Cancelled,
}

impl TournamentStatus {
    /// Whether the tournament is finished or cancelled.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Finished | Self::Cancelled)
    }
}

/// A tournament with its standings and pairings.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Tournament {
    /// The fields that a list of tournaments also has.
    #[serde(flatten)]
    pub summary: TournamentSummary,
    /// The number of rounds. Before the start, it is the number for the entrants so far. On a ladder, it is the
    /// number that have begun.
    pub rounds: u32,
    /// The standings, best first.
    pub entrants: Vec<Entrant>,
    /// The pairings, ordered by round. A Swiss round appears once the previous round is over. A ladder has only
    /// those of its latest round.
    pub pairings: Vec<Pairing>,
    /// The id of the tournament that `repeat_tournament` created from this one, or `null` if there is none.
    #[new(default)]
    pub next_run: Option<TournamentId>,
    /// On a ladder that has had a round, the earliest time of the next, as Unix time in milliseconds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub next_round_ms: Option<i64>,
}

/// One row of a tournament's standings: an entrant with their rank and results.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Entrant {
    /// The entrant's rank, counted from 1. Entrants who are level after all tie-breaks share a rank.
    pub rank: usize,
    /// The player who entered.
    #[serde(flatten)]
    pub who: Handle,
    /// The entrant's score. A win is 1 point, a draw is 0.5, and a bye in a Swiss tournament is 2.
    pub points: Points,
    /// The Buchholz score: the sum of the opponents' points. It is the first tie-break in a Swiss tournament, where a bye
    /// counts as an opponent who has the entrant's own points.
    #[new(default)]
    pub buchholz: Points,
    /// The Sonneborn-Berger score: the sum of each opponent's points multiplied by the points scored against them. It
    /// is the first tie-break in a round robin and the second in a Swiss tournament. The last one is wins.
    #[new(default)]
    pub sonneborn_berger: Points,
    /// The results of the entrant's games.
    #[serde(flatten)]
    pub tally: Tally,
    /// The number of the entrant's losses that were forfeits.
    #[new(default)]
    pub forfeits: u32,
    /// The rounds in which the entrant had no opponent.
    #[new(default)]
    pub byes: Vec<u32>,
    /// True if the entrant has a connection open.
    #[new(default)]
    pub online: bool,
    /// True if the entrant missed their last two games. Their games are postponed until they send `enter_tournament`
    /// again.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub away: bool,
    /// True if the entrant withdrew or was removed after the start.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub out: bool,
    /// True if the entrant's next game waits for them to finish one outside the tournament.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub busy: bool,
    /// The number of the entrant's wins in which the opponent forfeited.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub forfeit_wins: u32,
    /// True if the organiser runs the entrant's program, and times its moves.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub hosted: bool,
    /// Why a hosted entrant's program cannot start, if so.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub fault: Option<BotFault>,
    /// On a ladder, the entrant's rating, which decides the rank.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub ladder: Option<LadderRating>,
}

/// Two entrants who meet in a round, and the two games that they play.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Pairing {
    /// The number of the round, counted from 1.
    pub round: u32,
    /// The indices of the two entrants in the tournament's `entrants`. Each moves first in the game at the same index.
    pub entrants: [usize; 2],
    /// The two games of the pairing.
    pub games: [Leg; 2],
}

/// One game of a pairing. It is in progress while it has a `room` and no `points`.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct Leg {
    /// The id of the game's room. It is omitted if the game has not started, or was forfeited before it started.
    #[serde(skip_serializing_if = "is_default")]
    pub room: Option<RoomId>,
    /// The points of the pairing's two entrants, in the same order. It is omitted until the game is over.
    #[serde(skip_serializing_if = "is_default")]
    pub points: Option<[Points; 2]>,
    /// The reason why the game ended. It is omitted until the game is over.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<EndReason>,
    /// What the bot that forfeited did, as in `state`. If it could not start at all, its entrant's `fault` says why.
    #[serde(skip_serializing_if = "is_default")]
    #[new(default)]
    pub detail: Option<Detail>,
}

impl Leg {
    /// The game's room, if the game is in progress.
    pub fn running(&self) -> Option<RoomId> {
        self.room.filter(|_| self.reason.is_none())
    }
}
