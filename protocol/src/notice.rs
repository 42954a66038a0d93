//! Notifications that the server pushes to a connection. Unlike events, they are not stored and have no `seq`.

use derive_new::new;
use oxo_rules::{Choice, Seat, VariantSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::end_reason::EndReason;
use crate::games::GameSummary;
use crate::id::{GameId, RoomId, TournamentId};
use crate::patch::Patch;
use crate::player::Handle;
use crate::points::Points;
use crate::text::ChatText;

/// A notification from the server. It is not stored, and has no `seq`. The `type` field says which one it is.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Notice {
    /// Reports who is connected to a room. It follows each requested `state`, and is sent again after a change.
    Presence(Presence),
    /// A player or spectator sent a chat message.
    Chat(ChatLine),
    /// The recent chat messages of a room, sent to a connection that has just subscribed to it.
    ChatLog {
        /// The id of the room.
        room: RoomId,
        /// The messages, oldest first.
        lines: Vec<ChatLine>,
    },
    /// A room is waiting for the recipient to move or to answer an offer. It is sent after `remind` or `stay`.
    Due {
        /// The id of the room that is waiting.
        room: RoomId,
    },
    /// The recipient has been challenged. It is sent again when the challenge ends, with a status other than `waiting`.
    Challenge {
        /// The game that is offered. The challenger has seat 0.
        game: Box<GameSummary>,
    },
    /// One of the recipient's games has started or resumed while they were not subscribed to its room. Their clock
    /// waits a while for them to join.
    Matched {
        /// The id of the room to join.
        room: RoomId,
        /// The id of the tournament that the game belongs to, if any.
        #[serde(default, skip_serializing_if = "is_default")]
        tournament: Option<TournamentId>,
    },
    /// One of the recipient's games has ended while they were not subscribed to its room.
    Finished {
        /// The id of the game.
        game: GameId,
    },
    /// A player was given a hint, in a room that was created with `hints: true`.
    Hinted {
        /// The id of the room.
        room: RoomId,
        /// The seat that asked for the hint.
        seat: Seat,
        /// The number of moves that were on the board.
        moves: usize,
        /// The row of the recommended move.
        row: u8,
        /// The column of the recommended move.
        col: u8,
        /// The recommended choice, if one was due.
        #[serde(default, skip_serializing_if = "is_default")]
        choice: Option<Choice>,
    },
    /// The recipient's name has been changed, claimed or erased, by another of their connections or by the operator.
    Renamed(Handle),
    /// This connection's search for a quick match has ended without a game, and not at its own request.
    SeekEnded {
        /// The reason, as a sentence to show to a person.
        message: String,
    },
    /// Something has happened in a tournament that concerns the recipient, who is one of its entrants.
    TournamentUpdate {
        /// The id of the tournament.
        tournament: TournamentId,
        /// What happened.
        what: TournamentChange,
        /// The same as a sentence to show to a person, with the tournament's title.
        message: String,
    },
    /// No opponent has been found for the recipient's quick match yet. The search continues.
    Unmatched {
        /// The level of the built-in bot that is closest to the recipient's strength, to offer as an alternative.
        opponent: Option<String>,
    },
    /// One of the recipient's tournament games has a result.
    Scored {
        /// The id of the tournament.
        tournament: TournamentId,
        /// The id of the game's room, or `null` if the game was forfeited before it started.
        room: Option<RoomId>,
        /// The points that the recipient scored in the game.
        points: Points,
        /// The reason why the game ended.
        reason: EndReason,
        /// The result as a sentence to show to a person, with the opponent's name.
        message: String,
    },
    /// The lobby or a tournament that is followed with `patches` has changed.
    Patch(Patch),
    /// A notice that was added in a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl Notice {
    /// The variants that a client must have named in `hello` to be sent this notice.
    pub fn needs(&self) -> VariantSet {
        let Self::Challenge { game } = self else { return VariantSet::default() };
        VariantSet::from_names(game.variant.variant.iter().chain(&game.variant.opening_rule))
    }
}

/// What a `tournament_update` tells an entrant.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TournamentChange {
    /// The organiser has entered the recipient, by running an earlier tournament again.
    Entered,
    /// The organiser has removed the recipient.
    Removed,
    /// The recipient has missed too many games, and forfeits the rest until they send `enter_tournament` again.
    Away,
    /// The tournament has started.
    Started,
    /// The tournament's last game has ended.
    Finished,
    /// The tournament was cancelled.
    Cancelled,
    /// A change that was added in a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The players and spectators who are connected to a room.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Presence {
    /// The id of the room.
    pub room: RoomId,
    /// The seats whose players have a connection that is subscribed to the room.
    pub connected: Vec<Seat>,
    /// The number of connections that are subscribed to the room and hold no seat.
    pub watchers: usize,
    /// If the player to move is disconnected, the milliseconds until the other players may send `claim`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub claim_in_ms: Option<u64>,
}

/// One chat message in a room.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct ChatLine {
    /// The id of the room.
    pub room: RoomId,
    /// The author of the message.
    #[serde(flatten)]
    pub who: Handle,
    /// The author's seat, or `null` for a spectator.
    pub seat: Option<Seat>,
    /// The text of the message.
    pub text: ChatText,
}
