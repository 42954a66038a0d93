//! oxo's server: rooms, their store, sockets and HTTP.
//!
//! A move comes in through `socket`, is let by the `guard`, goes by `rooms` to its room's `actor`, is judged by the pure `room`,
//! is committed by the `store`, and only then goes out to each `peer` in the room.
//!
//! A `tournament` is pure too, and its `director` is its actor. Lists and profiles are in `browse`, and quick matches
//! in `lobby`. On PostgreSQL several servers are one `cluster`, in which each room has one owner.
//!
//! Of oxo's crates this one imports `rules`, `protocol` and `records`. It knows no strategy: its computer opponents
//! are ordinary clients that say hello with the tokens from [`Server::bots`].

mod actor;
mod admin;
mod analysis;
mod app;
mod archive;
mod browse;
mod cluster;
mod config;
mod create;
mod director;
mod errand;
mod feed;
mod guard;
mod http;
mod janitor;
mod likeness;
mod limits;
mod lobby;
mod metrics;
mod panics;
mod peer;
mod players;
mod rating;
mod registry;
mod reminders;
mod renaming;
mod room;
mod rooms;
mod seldom;
mod server;
#[cfg(any(test, fuzzing))]
pub mod simulation;
mod socket;
mod store;
mod timekeeper;
mod tournament;
mod trust;
mod uptime;

pub use analysis::Analyst;
pub use cluster::NatsUrl;
pub use config::Config;
#[doc(hidden)]
pub use guard::raise_descriptor_limit;
pub use guard::{BadLimit, LimitSetting, Limits, Policy};
pub use http::TlsFiles;
pub use limits::CLAIM_AFTER;
pub use players::BotAccount;
pub use server::{Server, StartError};
pub use store::{
    BadUrl, Copied, CopyStage, Database, Durability, Findings, OpenError, PostgresUrl, backup, check, copy_to_postgres,
    restore,
};
