//! How the server answers. Every request gets exactly one reply.

use oxo_rules::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    EndReason, Finding, GameId, Hint, Name, Occupant, PlayerId, Refusal, Seq, State, Status, Token, VERSION, is_default,
};

/// An answer, told apart on the wire by `type`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reply {
    /// Answers `hello`.
    Welcome(Welcome),
    /// Answers `create`, `join` and `watch`. It also comes unasked, to replace what a socket knows of a room.
    State(Box<State>),
    /// The request was carried out.
    Ok {
        /// For a command, the `seq` of the event that it caused.
        #[serde(default, skip_serializing_if = "is_default")]
        seq: Option<Seq>,
    },
    /// Answers `transfer`.
    Transfer {
        /// A secret for one `hello`.
        code: Token,
        /// For how long it is good.
        valid_ms: u64,
    },
    /// Answers `games`.
    Games(GamePage),
    /// Answers `replay`: the room as it stood when that game ended, or as it stands now.
    Record(Box<State>),
    /// Answers `hint`.
    Hint(Hint),
    /// Answers `review`.
    Review {
        /// In the order of play.
        findings: Vec<Finding>,
    },
    /// Answers `ping`.
    Pong,
    /// The request was refused.
    Error(Refusal),
    /// A reply from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Who the server takes this socket for.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Welcome {
    /// The protocol's version.
    pub v: i64,
    /// The player's public id.
    pub player: PlayerId,
    /// The player's name.
    pub name: Name,
    /// The secret to say `hello` with next time.
    pub token: Token,
    /// The levels that `create` takes as `opponent`, weakest first.
    #[serde(default)]
    pub levels: Vec<String>,
}

impl Welcome {
    /// A welcome in this version of the protocol.
    pub fn new(player: PlayerId, name: Name, token: Token, levels: Vec<String>) -> Self {
        Self { v: VERSION, player, name, token, levels }
    }
}

/// Part of a list of games.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GamePage {
    /// Newest first.
    pub games: Vec<GameSummary>,
    /// The `cursor` of the next page; `null` on the last.
    pub next: Option<String>,
}

/// One game in a list.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GameSummary {
    /// `ROOM-N`.
    pub game: GameId,
    /// Where the game stands.
    pub status: Status,
    /// The side of the board.
    pub size: u8,
    /// How many in a row win.
    pub k: u8,
    /// Who sits where; `null` for a free seat.
    pub seats: Vec<Option<Occupant>>,
    /// The seats that the asker holds.
    pub you: Vec<Seat>,
    /// The seat to move, in a game that is running or paused.
    pub turn: Option<Seat>,
    /// Who won a finished game; `null` for a draw too.
    pub winner: Option<Seat>,
    /// Why a finished game ended.
    pub reason: Option<EndReason>,
    /// When the game was opened, in milliseconds since 1970.
    pub created_ms: i64,
}
