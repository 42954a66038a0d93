//! Requests that need no actor: lists, profiles, leaderboards, replays, hints, reviews, the library and puzzles.
//!
//! Both the socket and the HTTP API call [`Queries`], which reads committed data and asks no actor. It uses the store's
//! connections for lists, except that a replay loads its players as a room does. `rooms.rs` rebuilds a room from its
//! log, for a replay and for the room's actor alike. It stands above `store` and `players`.

mod analysis;
mod computer;
mod games;
mod leaderboard;
mod library;
mod lobby;
mod pagination;
mod profiles;
mod puzzles;
pub(crate) mod reminders;
mod rooms;
mod search;
mod tournaments;

use std::sync::Arc;

pub use analysis::Analyst;
pub(crate) use analysis::{Analyses, Question};
pub(crate) use computer::next_level;
pub(crate) use library::to_saved;
pub(crate) use lobby::stored_lobby;
pub(crate) use profiles::find_player;
pub(crate) use puzzles::find_puzzle;
pub(crate) use rooms::{LoadedRoom, load_room, no_such_room};
pub(crate) use tournaments::no_such_tournament;

use crate::players::Players;
use crate::store::Store;

/// Answers read-only requests. Its methods are in this folder's files, by subject. Where one takes an `asker`, that is
/// the player on the socket, or `None` over HTTP.
#[derive(Clone)]
pub(crate) struct Queries {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    /// See [`Config::counts_by_name`](crate::Config::counts_by_name).
    pub counts_by_name: bool,
}
