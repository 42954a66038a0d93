//! What happens in a room, in the order of its log.

use derive_new::new;
use oxo_rules::{Coord, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::id::{RoomId, Seq};
use crate::state::{EndReason, Occupant, OfferKind, OpenOffer};

/// An event with its place in its room's log.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct RoomEvent {
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
    /// Where.
    pub room: RoomId,
    /// One more than the event before.
    pub seq: Seq,
    /// In a room with a clock, each seat's milliseconds left just after the event.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub clocks: Vec<u64>,
    /// When that was, as in a state.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub clocks_at_ms: Option<u64>,
}

/// A change to a room's record, told apart on the wire by `type`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A seat was taken.
    Joined {
        /// Which.
        seat: Seat,
        /// By whom.
        #[serde(flatten)]
        occupant: Occupant,
    },
    /// A seat was given up before the game started.
    Left {
        /// Which.
        seat: Seat,
    },
    /// A game began, on an empty board.
    Started {
        /// Its number in the series.
        game: u32,
        /// Who starts.
        turn: Seat,
    },
    /// A mark was placed.
    Moved {
        /// By whom.
        seat: Seat,
        /// From 0 at the top.
        row: u8,
        /// From 0 at the left.
        col: u8,
        /// Who is next; `null` if the move ends the game.
        turn: Option<Seat>,
        /// Whether this brings back an undone move.
        #[serde(default, skip_serializing_if = "is_default")]
        redo: bool,
    },
    /// An offer was made.
    Offered(OpenOffer),
    /// One player accepted an offer, and others have yet to.
    Accepted {
        /// Who accepted.
        seat: Seat,
        /// Which offer.
        what: OfferKind,
        /// The seats that have yet to accept.
        awaiting: Vec<Seat>,
    },
    /// An offer was turned down.
    Declined {
        /// By whom.
        seat: Seat,
        /// Which offer.
        what: OfferKind,
    },
    /// Moves were taken back.
    Undone {
        /// How many remain.
        moves: usize,
        /// Who is to move.
        turn: Seat,
    },
    /// The game was paused.
    Paused {
        /// At whose wish.
        seat: Seat,
    },
    /// The game goes on.
    Resumed {
        /// At whose wish.
        seat: Seat,
    },
    /// One of three or more players is out, and the game goes on.
    Retired {
        /// Who is out.
        seat: Seat,
        /// Who is to move.
        turn: Seat,
        /// Why.
        reason: EndReason,
    },
    /// The game is over.
    Ended {
        /// `null` for a draw.
        winner: Option<Seat>,
        /// Why.
        reason: EndReason,
        /// The winning line's cells; empty if no line decided the game.
        #[serde(default)]
        line: Vec<Coord>,
    },
    /// The operator has closed the room. It has no more games and no chat.
    Closed,
    /// An event from a later version. It still advances `seq`.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
