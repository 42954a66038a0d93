//! What an operator can order on a running server.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::{RoomId, Token, TournamentId};

/// The body of `admin`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Admin {
    /// The one that the server was started with.
    pub secret: Token,
    /// What is to be done.
    #[serde(flatten)]
    pub order: Order,
}

/// An order, told apart on the wire by `order`. A player is an id, a claimed name, or `name#tag`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "order", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Order {
    /// Cancels the room's game if it is unfinished, and allows no more games or chat there.
    CloseRoom {
        /// Which.
        room: RoomId,
    },
    /// Cancels the tournament if it is unfinished, and takes it off the public lists.
    CloseTournament {
        /// Which.
        tournament: TournamentId,
    },
    /// Gives a player another name, unclaimed.
    Rename {
        /// Whom.
        player: String,
        /// The new name.
        name: String,
    },
    /// Shuts a player out and takes them off the leaderboards, or undoes that.
    Ban {
        /// Whom.
        player: String,
        /// False lets them back in.
        banned: bool,
    },
    /// Switches chat on or off in every room.
    Chat {
        /// Which.
        on: bool,
    },
}
