//! How the server says no.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::{BadId, RoomId, Seq};
use crate::text::printable;

/// Why a request failed, for a program to act on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// Not JSON, an unknown type, or a field that is missing or of the wrong type.
    BadMessage,
    /// `hello` asked for a version that is not served.
    UnsupportedVersion,
    /// The socket has not said `hello`.
    HelloRequired,
    /// The token belongs to nobody.
    BadToken,
    /// A new guest needs the server's access code, and gave none or a wrong one.
    BadAccessCode,
    /// The operator has shut this player out.
    Banned,
    /// The name is invisible, too long, or holds control characters.
    BadName,
    /// Another player has claimed this name, or one that looks like it.
    NameTaken,
    /// A setting is outside its range.
    BadSettings,
    /// The symbol is not one visible character, or not in the room's set.
    BadSymbol,
    /// Another seat has the symbol.
    SymbolTaken,
    /// No room or game has this id.
    NoSuchRoom,
    /// No player has this id or name.
    NoSuchPlayer,
    /// No tournament has this id.
    NoSuchTournament,
    /// Every seat is taken.
    RoomFull,
    /// The sender holds no seat in the room.
    NotAPlayer,
    /// The position has changed since `seq`, or `seq` is ahead of the room.
    StaleSeq,
    /// A seat is still free.
    NotStarted,
    /// The game is paused.
    Paused,
    /// The game has ended.
    GameOver,
    /// Another seat is to move.
    NotYourTurn,
    /// The cell is off the board.
    OutOfBounds,
    /// The cell holds a mark.
    Occupied,
    /// The rules forbid this now; the message says which rule.
    NotAllowed,
    /// Too many requests of this kind.
    RateLimited,
    /// The server could not do it now. Send the same request again later.
    Unavailable,
    /// What the server has stored of this cannot be read. Asking again will not help.
    Damaged,
    /// A code from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The `error` reply.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, thiserror::Error, JsonSchema)]
#[error("{}", printable(.message))]
#[non_exhaustive]
pub struct Refusal {
    /// For a program.
    pub code: ErrorCode,
    /// A sentence for a person.
    pub message: String,
    /// The room that the request named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomId>,
    /// That room's current `seq`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    /// For `rate_limited`: in how many milliseconds the request would be let through, if waiting is enough.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_in_ms: Option<u64>,
}

impl Refusal {
    /// A refusal that names no room.
    pub fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string(), room: None, seq: None, retry_in_ms: None }
    }

    /// The same refusal, about `room` as it stands at `seq`.
    #[must_use]
    pub fn in_room(self, room: RoomId, seq: Option<Seq>) -> Self {
        Self { room: Some(room), seq, ..self }
    }
}

/// To its sender, a mistyped id is a room that isn't there.
impl From<BadId> for Refusal {
    fn from(bad_id: BadId) -> Self {
        Self::new(ErrorCode::NoSuchRoom, format!("No room has that id. {bad_id}"))
    }
}
