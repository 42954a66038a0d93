//! The commands that an operator can send to a running server.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::{RoomId, Token, TournamentId};

/// The body of `admin`, which carries one operator command.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Admin {
    /// The admin secret that the server was started with.
    pub secret: Token,
    /// The command to carry out.
    #[serde(flatten)]
    pub order: Order,
}

/// An operator command. The `order` field says which one it is.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "order", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Order {
    /// Cancels the room's game if it is unfinished, and allows no more games or chat in the room.
    CloseRoom {
        /// The id of the room to close.
        room: RoomId,
    },
    /// Cancels the tournament if it is unfinished, and removes it from the public lists.
    CloseTournament {
        /// The id of the tournament to close.
        tournament: TournamentId,
    },
    /// Changes a player's name. The new name is not claimed.
    Rename {
        /// The player to rename, given as an id, a claimed name or `name#tag`.
        player: String,
        /// The player's new name.
        name: String,
    },
    /// Bans a player and removes them from the leaderboards, or lifts the ban.
    Ban {
        /// The player, given as an id, a claimed name or `name#tag`.
        player: String,
        /// True bans the player, and false lifts the ban.
        banned: bool,
    },
    /// Enables or disables chat in every room.
    Chat {
        /// True enables chat, and false disables it.
        on: bool,
    },
    /// Removes a player from the leaderboards without banning them, or puts them back.
    Strike {
        /// The player, given as an id, a claimed name or `name#tag`.
        player: String,
        /// True removes the player, and false puts them back.
        struck: bool,
    },
    /// Deletes a player's password, and signs out all their devices. The reply is a `recovery_code` to give to them.
    ResetPassword {
        /// The player, given as an id, a claimed name or `name#tag`.
        player: String,
    },
}
