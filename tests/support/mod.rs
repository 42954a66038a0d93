//! The harness of the end-to-end tests. It starts the `oxo` binary and talks to it as any outside program would.
//!
//! [`Server`] runs `oxo serve`, [`Client`] is one WebSocket to it, and [`Game`] is two clients in a room. [`TempHome`]
//! and [`Process`] run any other command. A test never sleeps to let something happen: it waits for a message with
//! [`Client::wait_for`], for a line of output with [`Process::expect`], or for a condition with [`eventually`].

mod client;
mod cluster;
mod game;
mod log;
mod port;
mod process;
mod server;
mod slow_link;
mod tournament;
pub(crate) mod transcript;

use std::time::Duration;

pub(crate) use client::{Client, assert_has};
pub(crate) use cluster::{Cluster, LossyProxy};
pub(crate) use game::Game;
pub(crate) use port::ReservedPort;
pub(crate) use process::{Process, TempHome, terminate};
pub(crate) use rustix::process::Signal;
pub(crate) use server::Server;
pub(crate) use slow_link::slow_link;
pub(crate) use tournament::Tournament;

/// Moves, as row and column, in which the first player completes the top row of a 3×3 board.
pub(crate) const FIRST_WINS: [(u8, u8); 5] = [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)];

/// Awaits `future`, and fails the test if that takes far longer than it should. `what` names it in the failure.
pub(crate) async fn with_timeout<T>(what: impl std::fmt::Display, future: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(Duration::from_secs(30), future).await;
    outcome.unwrap_or_else(|_| panic!("timed out waiting for {what}"))
}

/// Returns the value of `field` in each object of a JSON array.
pub(crate) fn pluck(list: &serde_json::Value, field: &str) -> Vec<serde_json::Value> {
    list.as_array().unwrap_or_else(|| panic!("{list} is not an array")).iter().map(|item| item[field].clone()).collect()
}

/// The settings of a rated game on 3×3.
pub(crate) fn rated_settings() -> serde_json::Value {
    serde_json::json!({"rated": true, "clock": {"initial_ms": 600_000}})
}

/// The command for a minimal Gomocup engine that runs the shell code `answer` when it is asked to move.
pub(crate) fn fake_engine(answer: &str) -> String {
    format!("/bin/sh -c 'while read line; do case $line in *START*) echo OK;; DONE|TURN*|BEGIN) {answer};; esac; done'")
}

/// Polls `holds` until it returns true, and fails the test if it never does.
pub(crate) async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let ask = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    with_timeout(what, ask).await;
}
