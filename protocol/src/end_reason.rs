//! The reasons for which a game ends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The reason why a game ended, or why a player dropped out of it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndReason {
    /// A line was completed, which decides the game.
    Line,
    /// The game was drawn because no move is left: the board is full, or the variant allows none of its empty cells.
    Full,
    /// The game was drawn because nobody can complete a line, in a room with `early_draw`.
    Blocked,
    /// A player resigned.
    Resigned,
    /// A player's time ran out.
    Timeout,
    /// The players agreed to a draw.
    Agreed,
    /// A player was disconnected for too long, and another player sent `claim`.
    Abandoned,
    /// The only person in the game discarded it. The game has no result.
    Discarded,
    /// The challenge was declined. The game has no result.
    Declined,
    /// The game was called off and has no result: its tournament was cancelled, the operator closed the room, or a
    /// player never came to it.
    Cancelled,
    /// In a tournament, a player's time ran out before they had made any move. If neither player came, nobody wins.
    NoShow,
    /// A bot gave an answer that is no legal move.
    Illegal,
    /// A player withdrew from the tournament, or was removed.
    Removed,
    /// A bot's program failed, or could not start.
    Crashed = 14,
    /// A reason that was added in a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown = 13,
}

impl EndReason {
    /// Whether the game has no result: it counts as neither a win nor a draw.
    pub fn is_void(self) -> bool {
        matches!(self, Self::Discarded | Self::Declined | Self::Cancelled)
    }

    /// Whether the loser forfeited by failing to play, as opposed to losing on the board or resigning.
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Timeout | Self::Abandoned | Self::NoShow | Self::Illegal | Self::Removed | Self::Crashed)
    }
}
