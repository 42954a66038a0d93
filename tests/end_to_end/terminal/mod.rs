//! The terminal client, `oxo play`, in both its line mode and its full-screen mode.

mod full_screen;
mod full_screen_variants;
mod line_client;
mod line_client_lobby;
mod line_client_notices;
mod line_client_online;
mod line_client_screen;
mod line_client_setup;
mod line_client_variants;
mod offline_server;
mod passwords;
mod pseudo_terminal;
mod puzzles;

use serde_json::Value;

use crate::support::Server;

/// The shortest kind of game of Ultimate, in which the first player wins the three top boards.
const ULTIMATE_GAME: &str = "a7 a3 b7 d3 c7 h3 d7 b3 e7 e3 f7 i3 g7 c3 h7 f3 i7";

/// Asserts that `output` contains each of `parts`, in this order.
#[track_caller]
fn assert_in_order(output: &str, parts: &[&str]) {
    parts
        .iter()
        .fold(output, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in:\n{rest}")).1);
}

fn invitation(server: &Server, room: &Value) -> String {
    format!("http://{}/r/{}", server.address, room.as_str().unwrap())
}

/// The room's id at the end of an invitation.
fn room_of(invitation: &str) -> Value {
    invitation[invitation.len() - 8..].into()
}
