//! oxo's server: rooms, their store, sockets and HTTP.
//!
//! A move arrives in `net`, and `routing` takes it to its room's actor in `rooms`. The state machine in `domain`
//! validates it, `store` commits it, and only then does `outbound` send it to every socket in the room.
//!
//! | Layer | Folders |
//! | --- | --- |
//! | Wiring | `server.rs` |
//! | Settings | `config.rs` |
//! | The network | `net` |
//! | Services | `tournaments`, `lobby`, `cluster`, `ops`, and for tests `simulation` |
//! | Rooms | `rooms` |
//! | Reaching actors, and reading | `routing`, `query` |
//! | Identity | `players` |
//! | Storage | `store` |
//! | Rules, and send queues | `domain`, `outbound` |
//! | Utilities | `common` |
//!
//! A folder imports only folders in the rows below it, and `tests/layers.rs` checks that against this table.
//! `docs/architecture.md` describes each of them.
//!
//! Of oxo's crates this one imports `rules`, `protocol` and `records`. It contains no engine: its computer opponents
//! are ordinary clients, which say `hello` with the tokens from [`Server::bots`].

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
pub use query::Analyst;
pub use server::{Server, StartError};
pub use store::{
    BadUrl, Copied, CopyStage, Database, Durability, Findings, OpenError, PostgresUrl, backup, check, copy_to_postgres,
    restore,
};
