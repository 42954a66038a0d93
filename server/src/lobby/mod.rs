//! The lobby: the live list of open games, running games and tournaments, and the matchmaker for quick matches.
//!
//! The list is read through `query`. The matchmaker gets its requests through `routing`, and opens rooms through
//! `rooms`. A challenge is not here, because it is just a room with a reserved seat.

mod feed;
mod matchmaker;
mod queue;
#[cfg(test)]
mod tests;

pub(crate) use feed::LobbyFeed;
pub(crate) use matchmaker::Matchmaker;
