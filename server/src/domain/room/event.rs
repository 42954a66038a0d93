//! The room's log, as it is stored.
//!
//! These types are a storage format, apart from the wire's: a stored event must stay readable for good. Add
//! variants and optional fields only, with a new schema version so that older servers refuse the database.

use oxo_protocol::{PlayerId, Seq, Symbol, TournamentId};
use oxo_rules::Seat;
use serde::{Deserialize, Serialize};

use crate::common::uptime::Uptime;

/// An event, and when it happened.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Entry {
    pub at: Uptime,
    pub event: Event,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// The first event of every log.
    Created(Settings),
    Joined {
        seat: Seat,
        #[serde(rename = "sitter")]
        holder: SeatHolder,
    },
    Left {
        seat: Seat,
    },
    Started {
        first: Seat,
    },
    /// `seen` is the `seq` that the request carried, by which a repeat is known.
    Moved {
        seat: Seat,
        row: u8,
        col: u8,
        seen: Seq,
    },
    Offered {
        seat: Seat,
        what: Proposal,
    },
    /// An acceptance that was not the last one needed. The last one is recorded as what it brings about.
    Accepted {
        seat: Seat,
        what: Proposal,
    },
    Declined {
        seat: Seat,
        what: Proposal,
    },
    Undone {
        remaining: usize,
    },
    Redone,
    Paused {
        seat: Seat,
    },
    Resumed {
        seat: Seat,
    },
    Retired {
        seat: Seat,
        why: Ending,
    },
    Ended {
        winner: Option<Seat>,
        why: Ending,
    },
    /// By the operator. Nothing follows it.
    Closed,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub size: u8,
    pub k: u8,
    pub players: u8,
    pub exact: bool,
    pub early_draw: bool,
    /// Who starts the first game.
    pub first: Seat,
    pub listed: bool,
    pub clock: Option<TimeControl>,
    /// Empty when any symbol will do.
    pub symbols: Vec<Symbol>,
    pub rated: bool,
    /// The only player who may join.
    pub challenged: Option<PlayerId>,
    pub tournament: Option<TournamentId>,
    /// How many of the first game's moves were made for the players.
    #[serde(rename = "opening")]
    pub opening_moves: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub(crate) struct TimeControl {
    pub initial_ms: u64,
    pub increment_ms: u64,
    pub per_move: bool,
}

/// Who holds a seat. Names are looked up on reading, so that they can be changed and erased.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct SeatHolder {
    pub player: PlayerId,
    pub symbol: Symbol,
    pub kind: PlayerKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlayerKind {
    Person,
    Bot,
    /// One of the server's own bots.
    Computer,
}

/// What can wait for consent.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Proposal {
    Draw,
    Undo,
    Redo,
    Pause,
    Rematch,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Line,
    Full,
    Blocked,
    Resigned,
    Timeout,
    Agreed,
    Abandoned,
    Discarded,
    Declined,
    Cancelled,
    NoShow,
    Illegal,
    Removed,
}
