//! Starting the binary, and talking to it as an outside program would.

mod client;
mod cluster;
mod game;
mod process;
mod server;
pub(crate) mod transcript;

use std::time::Duration;

pub(crate) use client::{Client, assert_has};
pub(crate) use cluster::{Cluster, LossyProxy};
pub(crate) use game::Game;
pub(crate) use process::{Process, TempHome, signal};
pub(crate) use server::Server;

/// The first player completes the top row of a 3×3 board.
pub(crate) const FIRST_WINS: [(u8, u8); 5] = [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)];

/// Fails the test if `what` does not come about in far more time than it should take.
pub(crate) async fn with_timeout<T>(what: impl std::fmt::Display, future: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(Duration::from_secs(30), future).await;
    outcome.unwrap_or_else(|_| panic!("waited in vain for {what}"))
}

/// One field of each item of a list.
pub(crate) fn pluck(list: &serde_json::Value, field: &str) -> Vec<serde_json::Value> {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list")).iter().map(|item| item[field].clone()).collect()
}

/// The settings of a rated game on 3×3.
pub(crate) fn rated_settings() -> serde_json::Value {
    serde_json::json!({"rated": true, "clock": {"initial_ms": 600_000}})
}

/// Waits until `holds`.
pub(crate) async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let ask = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    with_timeout(what, ask).await;
}
