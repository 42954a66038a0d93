//! oxo's server: rooms, their store, sockets and HTTP.
//!
//! A move comes in through `socket`, is let by the `admission`, goes by `rooms` to its room's `actor`, is judged by the pure `room`,
//! is committed by the `store`, and only then goes out to each `peer` in the room.
//!
//! A `tournament` is pure too, and its `director` is its actor. Lists and profiles are in `browse`, and quick matches
//! in `lobby`. On PostgreSQL several servers are one `cluster`, in which each room has one owner.
//!
//! Of oxo's crates this one imports `rules`, `protocol` and `records`. It knows no strategy: its computer opponents
//! are ordinary clients that say hello with the tokens from [`Server::bots`].

mod app;
mod cluster;
mod common;
mod config;
mod domain;
mod lobby;
mod net;
mod ops;
mod outbound;
mod players;
mod query;
mod rooms;
mod routing;
mod server;
#[cfg(any(test, fuzzing))]
pub mod simulation;
mod store;
mod tournaments;

pub use cluster::NatsUrl;
pub use common::constants::CLAIM_AFTER;
pub use config::Config;
#[doc(hidden)]
pub use net::admission::raise_descriptor_limit;
pub use net::admission::{BadLimit, LimitSetting, Limits, Policy};
pub use net::http::TlsFiles;
pub use players::BotAccount;
pub use query::analysis::Analyst;
pub use server::{Server, StartError};
pub use store::{
    BadUrl, Copied, CopyStage, Database, Durability, Findings, OpenError, PostgresUrl, backup, check, copy_to_postgres,
    restore,
};
