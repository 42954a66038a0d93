//! The events of a tournament's log, in the form in which they are stored. Like a room's events, they must stay
//! readable forever.

use oxo_protocol::{Detail, PlayerId, RoomId, Title, TournamentId, VersionLabel};
use oxo_rules::{Coord, Rules, RulesError, Ruleset};
use serde::{Deserialize, Serialize};

use super::ladder::Ladder;
use super::{Entrant, Hosted};
use crate::common::format::Format;
use crate::domain::room::{Ending, Fault, PlayerKind, stored_ruleset};

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Event {
    /// The first event of a log, until a checkpoint replaces it.
    Created(Settings),
    /// A player entered. For one who is already an entrant, it resets their count of no-shows.
    Entered {
        player: PlayerId,
        kind: PlayerKind,
    },
    /// An entrant withdrew or, if `barred`, was removed by the organiser.
    Left {
        player: PlayerId,
        barred: bool,
    },
    /// `seeding` is the entrants in random order. Later events refer to an entrant by their index in it.
    Started {
        #[serde(rename = "draw")]
        seeding: Vec<PlayerId>,
        rounds: u32,
        /// Whether a Swiss bye counts in the tie-breaks. In format 1 it does not, and those standings must not change.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        byes_break_ties: bool,
    },
    /// The next round was paired.
    Paired {
        pairs: Vec<Pair>,
        bye: Option<usize>,
    },
    /// No further round can be paired without two entrants meeting again, so the current round is the last.
    #[serde(rename = "exhausted")]
    PairingsExhausted,
    /// A game was given a room id. This is stored before the room is created, so that a crash in between cannot lead to
    /// a second room for the same game.
    Begun {
        slot: Slot,
        room: RoomId,
    },
    Scored {
        slot: Slot,
        #[serde(rename = "verdict")]
        outcome: GameOutcome,
        /// If a bot forfeited the game by a fault, what it did.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        detail: Option<Detail>,
    },
    /// The organiser ordered a forfeited game to be played again.
    Reopened {
        slot: Slot,
    },
    Cancelled,
    /// The operator removed the tournament from the public lists.
    Unlisted,
    /// The tournament `next` was created to run this one again.
    Repeated {
        next: TournamentId,
    },
    /// The organiser runs this player's program. With a `fault`, that cannot start.
    Hosted {
        player: PlayerId,
        fault: Option<Fault>,
    },
    /// An entrant of a ladder plays with a new version of its program.
    Versioned {
        player: PlayerId,
        label: VersionLabel,
        at_ms: i64,
    },
    /// A ladder dropped its last round and the entrants who have left, which changes the indexes of the rest. `Paired`
    /// follows.
    RoundBegan {
        at_ms: i64,
    },
    /// A ladder's whole state. The store deletes the events before it.
    Checkpoint(Box<Checkpoint>),
}

/// A ladder at the start of a round, when it has no pairings.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checkpoint {
    /// The sequence number of the checkpoint's own event.
    pub seq: u64,
    pub(super) settings: Settings,
    pub(super) entrants: Vec<Entrant>,
    pub(super) barred: Vec<PlayerId>,
    pub(super) hosted: Hosted,
    pub(super) ladder: Ladder,
}

/// A tournament's organiser, its pairing system and the terms of its games.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub organiser: PlayerId,
    pub created_ms: i64,
    pub title: Title,
    #[serde(rename = "scheme")]
    pub system: PairingSystem,
    pub size: u8,
    pub k: u8,
    /// The time allowed for each move.
    pub move_ms: u64,
    /// Whether games start from a random opening.
    pub opening: bool,
    pub rated: bool,
    pub listed: bool,
    /// Fixes the seeding and the random openings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The most games between two hosted bots at a time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hosted_games: Option<u64>,
    /// See [`stored_ruleset`].
    #[serde(default, rename = "ruleset", skip_serializing_if = "Option::is_none")]
    pub whole_ruleset: Option<Ruleset>,
}

impl Settings {
    pub(crate) fn ruleset(&self) -> Result<Ruleset, RulesError> {
        let basic = Rules::new(self.size.into(), self.k.into(), Rules::MIN_PLAYERS.into());
        stored_ruleset::read(basic, self.whole_ruleset.as_ref())
    }

    /// The oldest format that can hold these settings.
    pub(crate) fn format(&self) -> Format {
        let is_ladder = matches!(self.system, PairingSystem::Ladder { .. });
        let is_newer = is_ladder || self.whole_ruleset.is_some() || self.seed.or(self.hosted_games).is_some();
        if is_newer { Format::V2 } else { Format::V1 }
    }
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum PairingSystem {
    RoundRobin,
    Swiss {
        rounds: Option<u32>,
    },
    /// `round_ms` is the least time from the start of one round to the next.
    Ladder {
        round_ms: u64,
    },
}

/// A pairing as it is stored: the indexes of its two entrants, and the opening moves of its games.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pair {
    pub sides: [usize; 2],
    pub opening: Vec<Coord>,
}

/// Identifies a game within a tournament.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Slot {
    /// The index of the pairing, counted over all rounds.
    pub pairing: usize,
    /// Which of the pairing's two games it is: 0 or 1.
    #[serde(rename = "leg")]
    pub game: usize,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GameOutcome {
    /// The side of the pairing that won. With no winner, a forfeit is a loss for both and any other game is a draw.
    pub winner: Option<usize>,
    pub why: Ending,
}

impl Slot {
    /// The side of the pairing that sits in `seat` in this game. The sides swap seats for the second game.
    pub(crate) fn side_in(self, seat: usize) -> usize {
        seat ^ self.game
    }
}

impl Event {
    /// Leaves out what `format` cannot hold.
    pub(crate) fn fit_to(mut self, format: Format) -> Self {
        if let Self::Started { byes_break_ties, .. } = &mut self {
            *byes_break_ties &= format >= Format::V2;
        }
        self
    }

    /// The sequence number of this event, if it is the first in a log.
    pub(crate) fn seq_as_first(&self) -> u64 {
        if let Self::Checkpoint(checkpoint) = self { checkpoint.seq } else { 1 }
    }

    /// The player whom this event makes a member of the tournament, as its organiser or as an entrant.
    pub(crate) fn new_member(&self) -> Option<PlayerId> {
        match *self {
            Self::Created(Settings { organiser: player, .. }) | Self::Entered { player, .. } => Some(player),
            _ => None,
        }
    }
}
