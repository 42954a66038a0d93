//! What the server tells a socket outside any room's record. A notice has no `seq`.

use oxo_rules::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ChatText, Name, PlayerId, RoomId, is_default};

/// A message that nobody asked for and that is not stored, told apart on the wire by `type`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Notice {
    /// Who is in a room.
    Presence(Presence),
    /// Somebody spoke.
    Chat(ChatLine),
    /// What was said lately, for a socket that has just entered a room.
    ChatLog {
        /// The room.
        room: RoomId,
        /// Oldest first.
        lines: Vec<ChatLine>,
    },
    /// A room waits for this player's move or answer. Sent after `remind`.
    Due {
        /// The room.
        room: RoomId,
    },
    /// A notice from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Who is in a room.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Presence {
    /// The room.
    pub room: RoomId,
    /// The seats whose holders have a socket in the room.
    pub connected: Vec<Seat>,
    /// How many sockets follow the room without a seat.
    pub watchers: usize,
    /// If the player to move is gone: in how many milliseconds the others may `claim`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub claim_in_ms: Option<u64>,
}

/// One line of a room's chat.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChatLine {
    /// The room.
    pub room: RoomId,
    /// Who spoke.
    pub player: PlayerId,
    /// Their name.
    pub name: Name,
    /// Their seat; `null` for a spectator.
    pub seat: Option<Seat>,
    /// What they said.
    pub text: ChatText,
}
