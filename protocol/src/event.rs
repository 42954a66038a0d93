//! The events of a room's log, which the server sends to every connection that is subscribed to the room.

use derive_new::new;
use oxo_rules::{Choice, Coord, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::end_reason::EndReason;
use crate::id::{RoomId, Seq};
use crate::offer::{BarredOffer, OfferKind, OpenOffer};
use crate::playable::Playable;
use crate::state::Occupant;
use crate::text::Detail;

/// An event in a room, with its sequence number. Every connection that is subscribed to the room receives it.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct RoomEvent {
    /// The event's type and its own fields.
    #[serde(flatten)]
    pub event: Event,
    /// The id of the room in which the event happened.
    pub room: RoomId,
    /// The event's sequence number, which is one more than that of the room's previous event.
    pub seq: Seq,
    /// The milliseconds left on each seat's clock just after the event. It is omitted in a room with no clock.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub clocks: Vec<u64>,
    /// The server time at which `clocks` was read, in milliseconds, as in `state`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub clocks_at_ms: Option<u64>,
    /// If present, the clock of the seat to move waits for its player, as in `state`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub clock_waits_ms: Option<u64>,
    /// The offers that would be refused after this event, as in `state`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub barred: Vec<BarredOffer>,
    /// In `declined`, true if the offer was withdrawn by the player who made it. `seat` is then that player's.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub withdrawn: bool,
    /// In `ended`, what the bot that forfeited did, as in `state`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub detail: Option<Detail>,
    /// What may be played after an event that changes the board, the turn or the status, as in `state`.
    #[serde(flatten)]
    #[new(default)]
    pub playable: Playable,
}

/// A change to a room's state. The `type` field says which one it is.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A player took a seat.
    Joined {
        /// The seat that was taken.
        seat: Seat,
        /// The player who took it.
        #[serde(flatten)]
        occupant: Occupant,
    },
    /// A player gave up their seat before the game started.
    Left {
        /// The seat that is free again.
        seat: Seat,
    },
    /// A game started on an empty board. If the room has a `start`, its moves follow at once as events of their own.
    Started {
        /// The number of the game within its room, counted from 1.
        game: u32,
        /// The seat that moves first.
        turn: Seat,
    },
    /// A player placed a mark.
    Moved {
        /// The seat that moved.
        seat: Seat,
        /// The row of the mark, counted from 0 at the top.
        row: u8,
        /// The column of the mark, counted from 0 at the left.
        col: u8,
        /// The seat that moves next, or `null` if this move ends the game.
        turn: Option<Seat>,
        /// True if this move restores one that was undone.
        #[serde(default, skip_serializing_if = "is_default")]
        redo: bool,
    },
    /// A player made a choice under the opening rule.
    Chose {
        /// The seat that chose.
        seat: Seat,
        /// What it chose.
        choice: Choice,
        /// The seat that moves next.
        turn: Seat,
    },
    /// A player made an offer that other players must accept or decline.
    Offered(OpenOffer),
    /// A player accepted an offer, which still needs the consent of other players.
    Accepted {
        /// The seat that accepted.
        seat: Seat,
        /// The kind of offer that was accepted.
        what: OfferKind,
        /// The seats that have yet to accept.
        awaiting: Vec<Seat>,
    },
    /// An offer was closed, because a player declined it or its maker withdrew it.
    Declined {
        /// The seat that declined.
        seat: Seat,
        /// The kind of offer that was declined.
        what: OfferKind,
    },
    /// One or more moves were taken back.
    Undone {
        /// The number of moves that remain on the board.
        moves: usize,
        /// The seat that moves next.
        turn: Seat,
    },
    /// The game was paused.
    Paused {
        /// The seat that asked for the pause.
        seat: Seat,
    },
    /// The paused game was resumed.
    Resumed {
        /// The seat that resumed it.
        seat: Seat,
    },
    /// A player dropped out of a game of three or more, which continues. Their marks stay on the board.
    Retired {
        /// The seat that dropped out.
        seat: Seat,
        /// The seat that moves next.
        turn: Seat,
        /// The reason why the player dropped out.
        reason: EndReason,
    },
    /// The game ended.
    Ended {
        /// The seat that won, or `null` if nobody did.
        winner: Option<Seat>,
        /// The reason why the game ended.
        reason: EndReason,
        /// The cells of the winning line. It is empty unless the game was won by a line.
        #[serde(default)]
        line: Vec<Coord>,
    },
    /// The operator closed the room. It allows no more games and no chat.
    Closed,
    /// An event that was added in a later release. It still advances `seq`.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
