//! oxo's server: rooms, their store, sockets and HTTP.
//!
//! A move comes in through `socket`, goes by the `registry` to its room's `actor`, is judged by the pure `room`,
//! is committed by the `store`, and only then goes out to each `peer` in the room.
//!
//! A `tournament` is pure too, and its `director` is its actor. Lists and profiles are in `browse`, and quick matches
//! in `lobby`.
//!
//! Of oxo's crates this one imports `rules`, `protocol` and `records`. It knows no strategy: its computer opponents
//! are ordinary clients that say hello with the tokens from [`Server::bots`].

mod actor;
mod analysis;
mod app;
mod archive;
mod browse;
mod challenge;
mod create;
mod director;
mod feed;
mod http;
mod likeness;
mod limits;
mod lobby;
mod peer;
mod players;
mod rating;
mod registry;
mod room;
mod server;
mod socket;
mod store;
mod timekeeper;
mod tournament;
mod uptime;

pub use analysis::Analyst;
pub use limits::CLAIM_AFTER;
pub use server::{BotAccount, Config, Server, StartError};
pub use store::{Durability, OpenError};
