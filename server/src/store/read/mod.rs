//! The store's queries. A list goes by an index and stops at its limit, so it does not slow down as games pile up.

mod games;
mod players;
mod rooms;
mod standings;
mod tournaments;

pub(crate) use games::{GameList, ListedGame};
pub(crate) use players::{PlayerRecord, TokenHash};
pub(crate) use standings::{Ranking, RankingCursor, Standing};
pub(crate) use tournaments::TournamentList;
