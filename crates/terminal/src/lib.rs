//! oxo in a terminal: a full-screen client, and a line client for pipes and screen readers.
//!
//! Each folder imports only those listed after it:
//!
//! - `tui` and `line` are the two clients. They do not import each other.
//! - `lobby` is everything outside a game: matchmaking, profiles, leaderboards and tournaments.
//! - `connection` connects to a server as the right player, enters rooms, and reports what happens elsewhere.
//! - `game` holds the settings of a new game, and the state of the room that the user is in.
//! - `diagram` says what each cell of a board shows, and illustrates a game's rules.
//! - `text` turns the protocol's values into sentences.
//! - `grid` is the shape of a board, and the names of its cells.
//!
//! Of oxo's crates this one imports `client`, `protocol` and `rules`. It contains no server: for offline play, the
//! caller passes a [`Locate`](oxo_client::Locate) that finds or starts one.
//!
//! This crate is part of the `oxo` command, and its items may change in any release.

#![doc(hidden)]

mod connection;
mod diagram;
mod error;
mod game;
mod grid;
mod line;
mod lobby;
mod options;
mod text;
mod tui;

pub use connection::{fetch_game, fetch_tournament};
pub use diagram::board_text;
pub use error::Error;
pub use line::run as run_line_client;
pub use options::{Options, TournamentOptions};
pub use text::analysis::{best_lines, game_heading, review_report};
pub use text::game::result_text;
pub use tui::run as run_full_screen;
