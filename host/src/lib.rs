//! Runs oxo's server inside this process, together with the parts that need the engine.
//!
//! `oxo-server` knows no strategy. This crate adds the computer opponents and the analyst, which gives hints and
//! reviews. It also manages the server that offline play uses. Of oxo's crates it imports `server`, `bot-client` and
//! what those do.
//!
//! This crate is part of the `oxo` command. No promise covers its items.

#![doc(hidden)]

mod analyst;
mod host;
mod offline;

pub use analyst::{EngineAnalyst, ReviewEffort};
pub use host::{Host, HostHandle};
pub use offline::OfflineServer;
