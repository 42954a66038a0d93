//! oxo in a terminal: a full-screen client, and one in lines for pipes and screen readers.
//!
//! The two share how they reach a server (`desk`), set up a game (`new_game`), follow a room (`table`) and speak of
//! it (`words`), and all that lies outside a game (`hall`). Of oxo's crates this one imports `client` and what that
//! does. The server for offline play is handed in, as a [`Locate`](oxo_client::Locate).
//!
//! This crate is part of the `oxo` command. No promise covers its items.

#![doc(hidden)]

mod connection;
mod error;
mod game;
mod line;
mod lobby;
mod options;
mod text;
mod tui;

pub use connection::{fetch, fetch_tournament};
pub use error::Error;
pub use line::run as run_plain;
pub use options::{Directing, Options};
pub use text::analysis::report;
pub use tui::run as run_full_screen;
