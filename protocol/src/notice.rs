//! What the server tells a socket outside any room's record. A notice has no `seq`.

use derive_new::new;
use oxo_rules::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::games::GameSummary;
use crate::id::{RoomId, TournamentId};
use crate::player::Handle;
use crate::state::EndReason;
use crate::text::ChatText;
use crate::tournament::Points;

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
    /// This player is challenged, or, if the game is no longer `waiting`, is so no more.
    Challenge {
        /// The challenger has seat 0.
        game: Box<GameSummary>,
    },
    /// A game of this player's has begun while they were not in its room.
    Matched {
        /// The room.
        room: RoomId,
        /// Whose game it is.
        #[serde(default, skip_serializing_if = "is_default")]
        tournament: Option<TournamentId>,
    },
    /// Nobody has come for a quick match yet. The search goes on.
    Unmatched {
        /// The level of the server's bot that is nearest to this player's strength.
        opponent: Option<String>,
    },
    /// One of this player's games in a tournament has its result.
    Scored {
        /// The tournament.
        tournament: TournamentId,
        /// The game, if it was begun.
        room: Option<RoomId>,
        /// What this player gets.
        points: Points,
        /// Why it ended.
        reason: EndReason,
        /// The same in a sentence, with the opponent's name.
        message: String,
    },
    /// A notice from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Who is in a room.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Presence {
    /// The room.
    pub room: RoomId,
    /// The seats whose holders have a socket in the room.
    pub connected: Vec<Seat>,
    /// How many sockets follow the room without a seat.
    pub watchers: usize,
    /// If the player to move is gone: in how many milliseconds the others may `claim`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub claim_in_ms: Option<u64>,
}

/// One line of a room's chat.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct ChatLine {
    /// The room.
    pub room: RoomId,
    /// Who spoke.
    #[serde(flatten)]
    pub who: Handle,
    /// Their seat; `null` for a spectator.
    pub seat: Option<Seat>,
    /// What they said.
    pub text: ChatText,
}
