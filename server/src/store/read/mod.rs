//! The store's queries. Each goes by an index and stops at its limit, so none slows down as games pile up.

mod games;
mod players;
mod rooms;
mod standings;
mod tournaments;

pub(crate) use games::{GameList, ListedGame};
pub(crate) use players::PlayerRecord;
pub(crate) use standings::{Board, Place, Standing};
pub(crate) use tournaments::TournamentList;
