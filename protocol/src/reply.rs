//! The server's replies. Every request gets exactly one.

use oxo_rules::VariantSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::account::Exported;
use crate::analysis::{Analysis, Finding, Hint, Reviewed};
use crate::common::{VERSION, is_default};
use crate::computer::ComputerLevel;
use crate::credentials::Devices;
use crate::error::Refusal;
use crate::games::GamePage;
use crate::id::{GameId, Seq, Token};
use crate::library::LibraryPage;
use crate::lobby::Lobby;
use crate::player::{Handle, Rating};
use crate::profile::{Leaderboard, Profile};
use crate::puzzle::Puzzle;
use crate::state::State;
use crate::tournament::{Tournament, TournamentPage};

/// The reply to a request. The `type` field says which one it is.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reply {
    /// The reply to `hello`, with the identity of the connection's player.
    Welcome(Welcome),
    /// The reply to `create`, `join` and `watch`: the room's current state. The server may also push it with no `id`,
    /// and it then replaces what the client knows of the room.
    State(Box<State>),
    /// The request succeeded.
    Ok {
        /// If the request caused an event in a room, the sequence number of that event.
        #[serde(default, skip_serializing_if = "is_default")]
        seq: Option<Seq>,
    },
    /// The reply to `transfer`, with a code that signs the player in on another device.
    Transfer {
        /// The secret to send as `code` in the other device's `hello`. It works once.
        code: Token,
        /// The milliseconds until the code expires.
        valid_ms: u64,
    },
    /// The reply to `rename`, `claim_name` and `erase`, with the player's new name.
    You(Handle),
    /// The reply to `new_token`, with an additional token for the player.
    Token {
        /// The new token. The player's other tokens stay valid.
        token: Token,
    },
    /// The reply to `export`, with one page of the player's games.
    Export(Exported),
    /// The reply to `lobby`. It is also pushed to the lobby's subscribers after each change.
    Lobby(Box<Lobby>),
    /// The reply to `profile`, with a player's results and ratings.
    Profile(Box<Profile>),
    /// The reply to `leaderboard`, with one page of the ranking.
    Leaderboard(Leaderboard),
    /// The reply to `ratings`, with the ratings of one game's players.
    Ratings {
        /// The id of the game.
        game: GameId,
        /// The rating of the player in each seat of a rated room. Once the game has been rated, each has a `change`.
        ratings: Vec<Option<Rating>>,
    },
    /// The reply to `tournaments`, with one page of the list.
    Tournaments(TournamentPage),
    /// The reply to every request about one tournament. It is also pushed to its subscribers after each change.
    Tournament(Box<Tournament>),
    /// The reply to `games`, with one page of the list.
    Games(GamePage),
    /// The reply to `replay`: the room's state at the end of that game, or its current state if the game is unfinished.
    /// It also answers `position` and `open_saved`, for a game that has no room.
    Record(Box<State>),
    /// The reply to `hint`, with the move that the engine recommends.
    Hint(Hint),
    /// The reply to `review`, with the errors that the engine found in the game.
    Review {
        /// The moves that had a better alternative, in the order in which they were played.
        findings: Vec<Finding>,
    },
    /// The reply to `ping`.
    Pong,
    /// The request failed.
    Error(Refusal),
    /// The reply to `review` with `chances`.
    Reviewed(Reviewed),
    /// The reply to `analyze`. With `progress` it is also pushed as the search deepens.
    Analysis(Analysis),
    /// The reply to `library`, with one page of the list.
    Library(LibraryPage),
    /// The reply to `new_recovery_code`, and to the operator's `reset_password`.
    RecoveryCode {
        /// The secret to send as `recovery_code` in `hello`. It works once, and cannot be fetched again.
        code: Token,
    },
    /// The reply to `devices`.
    Devices(Devices),
    /// The reply to `puzzle` and `solve`.
    Puzzle(Box<Puzzle>),
    /// A reply that was added in a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The identity of the connection's player, with the token that signs them in again.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Welcome {
    /// The protocol version that the server speaks.
    pub v: i64,
    /// The player that this connection is signed in as.
    #[serde(flatten)]
    pub who: Handle,
    /// The secret to send as `token` in the next `hello`, in order to return as the same player.
    pub token: Token,
    /// The main levels of the built-in bots, weakest first. `create` accepts them as `opponent`.
    #[serde(default)]
    pub levels: Vec<String>,
    /// The variants and opening rules that the server can play. A server that omits this ignores the fields that ask for
    /// them, and `start` too.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Vec<String>")]
    pub variants: VariantSet,
    /// Those of `levels` and the steps between them, weakest first, each with the name to show to people.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_levels: Vec<ComputerLevel>,
    /// After a `hello` with a recovery code, the code that replaces it. It cannot be fetched again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recovery_code: Option<Token>,
}

impl Welcome {
    /// Builds a `welcome` for the current protocol version.
    pub fn new(who: Handle, token: Token, levels: Vec<String>) -> Self {
        Self {
            v: VERSION,
            who,
            token,
            levels,
            variants: VariantSet::default(),
            all_levels: Vec::new(),
            recovery_code: None,
        }
    }
}
