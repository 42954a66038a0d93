//! The `error` reply and its codes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::{BadId, RoomId, Seq};
use crate::text::printable;

/// The machine-readable reason why a request failed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The message is not JSON, has an unknown `type`, or has a field that is missing or invalid.
    BadMessage,
    /// `hello` asked for a protocol version that this server does not support.
    UnsupportedVersion,
    /// The connection must send `hello` before this request.
    HelloRequired,
    /// The token or admin secret is wrong, or the transfer code is used or expired.
    BadToken,
    /// This server requires an access code from new players, and it was missing or wrong.
    BadAccessCode,
    /// The operator has banned this player.
    Banned,
    /// The name has no visible character, is too long, or contains control characters.
    BadName,
    /// Another player has claimed this name, or one that looks like it.
    NameTaken,
    /// A setting is out of range. The message names the allowed range.
    BadSettings,
    /// The symbol is not exactly one visible character, or is not among the room's `symbols`.
    BadSymbol,
    /// Another seat in the room already uses this symbol.
    SymbolTaken,
    /// No room or game has this id.
    NoSuchRoom,
    /// No player has this id or name.
    NoSuchPlayer,
    /// No tournament has this id.
    NoSuchTournament,
    /// Every seat in the room is taken. The room can still be watched.
    RoomFull,
    /// The sender holds no seat in the room.
    NotAPlayer,
    /// The board, turn or status has changed since the request's `seq`, or that `seq` is ahead of the room's.
    StaleSeq,
    /// The game has not started, because a seat is still free.
    NotStarted,
    /// The game is paused.
    Paused,
    /// The game has ended.
    GameOver,
    /// It is another player's turn.
    NotYourTurn,
    /// The row or column is outside the board.
    OutOfBounds,
    /// The cell already holds a mark.
    Occupied,
    /// A rule forbids this request at the moment. The message says which rule.
    NotAllowed,
    /// The request exceeds a rate limit or a quota. If waiting is enough, `retry_in_ms` says for how long.
    RateLimited,
    /// The server failed temporarily. Retry the request later, unchanged.
    Unavailable,
    /// The server cannot read its stored data for this request. Retrying will not help.
    Damaged,
    /// The variant or the opening rule forbids the move or the choice. The message names the rule.
    IllegalMove = 28,
    /// The name, the password or the recovery code is wrong. The reply does not say which.
    BadLogin = 29,
    /// A new password is too short, too long or too easy to guess.
    BadPassword = 30,
    /// No puzzle has this id.
    NoSuchPuzzle = 31,
    /// An error code that was added in a later release.
    // Serde wants it last, and it keeps the number that it was released with.
    #[serde(other)]
    #[schemars(skip)]
    Unknown = 27,
}

/// The `error` reply, which says why a request failed.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, thiserror::Error, JsonSchema)]
#[error("{}", printable(.message))]
#[non_exhaustive]
pub struct Refusal {
    /// The reason, for a program to act on.
    pub code: ErrorCode,
    /// The reason as a sentence to show to a person. Its wording may change between releases.
    pub message: String,
    /// The id of the room that the request was about, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomId>,
    /// The current sequence number of that room.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    /// With `rate_limited`, the milliseconds to wait before retrying. It is omitted if waiting is not enough.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_in_ms: Option<u64>,
}

impl Refusal {
    /// Builds an error that is not about a particular room.
    pub fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string(), room: None, seq: None, retry_in_ms: None }
    }

    /// Adds the room that the error is about, and that room's current sequence number.
    #[must_use]
    pub fn in_room(self, room: RoomId, seq: Option<Seq>) -> Self {
        Self { room: Some(room), seq, ..self }
    }
}

/// A malformed id is reported as `no_such_room`, because that is what a typo means to the sender.
impl From<BadId> for Refusal {
    fn from(bad_id: BadId) -> Self {
        Self::new(ErrorCode::NoSuchRoom, format!("No room has that id. {bad_id}"))
    }
}
