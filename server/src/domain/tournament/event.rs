//! A tournament's log, as it is stored. Like a room's, it must stay readable for good.

use oxo_protocol::{PlayerId, RoomId, Title, TournamentId};
use oxo_rules::Coord;
use serde::{Deserialize, Serialize};

use crate::domain::room::{Ending, PlayerKind};

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// The first event of every log.
    Created(Settings),
    /// For an entrant who is in already, it means that they are back.
    Entered {
        player: PlayerId,
        kind: PlayerKind,
    },
    Left {
        player: PlayerId,
        barred: bool,
    },
    /// From here on, entrants are known by their places in `seeding`.
    Started {
        #[serde(rename = "draw")]
        seeding: Vec<PlayerId>,
        rounds: u32,
    },
    /// The next round.
    Paired {
        pairs: Vec<Pair>,
        bye: Option<usize>,
    },
    /// No further round can be paired without a repeat.
    #[serde(rename = "exhausted")]
    PairingsExhausted,
    /// Written before the room is opened, so that a crash in between cannot lead to a second one.
    Begun {
        slot: Slot,
        room: RoomId,
    },
    Scored {
        slot: Slot,
        #[serde(rename = "verdict")]
        outcome: GameOutcome,
    },
    /// The game is to be played again.
    Reopened {
        slot: Slot,
    },
    Cancelled,
    /// By the operator.
    Unlisted,
    Repeated {
        next: TournamentId,
    },
}

/// Who runs a tournament, and what is played in it.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub organiser: PlayerId,
    pub created_ms: i64,
    pub title: Title,
    #[serde(rename = "scheme")]
    pub system: PairingSystem,
    pub size: u8,
    pub k: u8,
    pub move_ms: u64,
    pub opening: bool,
    pub rated: bool,
    pub listed: bool,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PairingSystem {
    RoundRobin,
    Swiss { rounds: Option<u32> },
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub sides: [usize; 2],
    pub opening: Vec<Coord>,
}

/// One of a pairing's two games.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub pairing: usize,
    #[serde(rename = "leg")]
    pub game: usize,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct GameOutcome {
    /// A side of the pairing. With none, a forfeit is lost by both and any other game is drawn.
    pub winner: Option<usize>,
    pub why: Ending,
}

impl Slot {
    /// The side of the pairing that has `seat` in this game.
    pub(crate) fn side_in(self, seat: usize) -> usize {
        seat ^ self.game
    }
}

impl Event {
    pub(crate) fn new_member(&self) -> Option<PlayerId> {
        match *self {
            Self::Created(Settings { organiser: player, .. }) | Self::Entered { player, .. } => Some(player),
            _ => None,
        }
    }
}
