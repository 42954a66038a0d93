//! The store's queries, as methods of [`Reader`](super::Reader) that work on either database.
//!
//! Each list uses an index and keyset pagination, so it does not slow down as games accumulate. A "position" is a row's
//! id, which rises in order of creation and serves as the page cursor.

mod chat;
mod computer;
mod credentials;
mod games;
mod library;
mod players;
mod puzzles;
mod rooms;
mod standings;
mod tournaments;

pub(crate) use credentials::{DeviceId, DeviceRecord, PasswordRecord};
pub(crate) use games::{GameList, ListedGame};
pub(crate) use players::{PlayerRecord, TokenHash};
pub(crate) use standings::{Ranking, RankingCursor, Standing};
pub(crate) use tournaments::TournamentList;
