//! How the server answers. Every request gets exactly one reply.

use oxo_rules::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Clock, EndReason, Exported, Finding, GameId, Handle, Hint, Leaderboard, Lobby, Occupant, Profile, Rating, Refusal,
    Seq, State, Status, Token, Tournament, TournamentId, TournamentPage, VERSION, is_default,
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
    /// Answers `rename`, `claim_name` and `erase`.
    You(Handle),
    /// Answers `new_token`.
    Token {
        /// It works beside the player's others.
        token: Token,
    },
    /// Answers `export`.
    Export(Exported),
    /// Answers `lobby`, and comes unasked to those who follow it.
    Lobby(Box<Lobby>),
    /// Answers `profile`.
    Profile(Box<Profile>),
    /// Answers `leaderboard`.
    Leaderboard(Leaderboard),
    /// Answers `ratings`.
    Ratings {
        /// The game.
        game: GameId,
        /// As in a list of games.
        ratings: Vec<Option<Rating>>,
    },
    /// Answers `tournaments`.
    Tournaments(TournamentPage),
    /// Answers every request about one tournament, and comes unasked to those who follow it.
    Tournament(Box<Tournament>),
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
    /// The player.
    #[serde(flatten)]
    pub who: Handle,
    /// The secret to say `hello` with next time.
    pub token: Token,
    /// The levels that `create` takes as `opponent`, weakest first.
    #[serde(default)]
    pub levels: Vec<String>,
}

impl Welcome {
    /// A welcome in this version of the protocol.
    pub fn new(who: Handle, token: Token, levels: Vec<String>) -> Self {
        Self { v: VERSION, who, token, levels }
    }
}

/// Part of a list of games.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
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
    /// The time control.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock: Option<Clock>,
    /// Whether a line longer than `k` fails to win.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: bool,
    /// For a rated game, each seat's rating: after that game if it was rated, and otherwise as it stands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ratings: Vec<Option<Rating>>,
    /// Whom the other seat is for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub challenged: Option<Handle>,
    /// The tournament that the game is part of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tournament: Option<TournamentId>,
}
