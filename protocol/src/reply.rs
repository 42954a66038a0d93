//! How the server answers. Every request gets exactly one reply.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::account::Exported;
use crate::analysis::{Finding, Hint};
use crate::common::{VERSION, is_default};
use crate::error::Refusal;
use crate::games::GamePage;
use crate::id::{GameId, Seq, Token};
use crate::lobby::Lobby;
use crate::player::{Handle, Leaderboard, Profile, Rating};
use crate::state::State;
use crate::tournament::{Tournament, TournamentPage};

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
