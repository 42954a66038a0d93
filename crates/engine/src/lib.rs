//! The computer player: it chooses moves and analyses games, under every ruleset. `docs/engine.md` explains the
//! searches.
//!
//! [`Engine`] is the entry point, and `searcher` picks one of three searches:
//!
//! - `search` plays K in a row and Renju for two. It works on a `position`, which tracks threats from `pattern` and
//!   `shape`, and is evaluated by the `network`.
//! - `bitboard` plays Ultimate, and four in a row with gravity.
//! - `tree_search` plays every other variant. It knows only the legal actions and the outcome.
//!
//! The first two are alpha-beta searches, and share `deepening` and `transposition`. In K in a row the weak levels use
//! `heuristic`, and three or more players `monte_carlo`. `opening_rule` places the stones and makes the choices of an
//! opening rule. `strategy` says what each [`Level`] does for a move.
//!
//! The crate does no I/O and reads no clock: the caller passes a [`Budget`] that says when to stop. It depends only on
//! `oxo-rules`. The bots and `oxo-gomocup` call it, and the server does not.

mod analysis;
mod bitboard;
mod budget;
mod deepening;
mod draw_offer;
mod engine;
mod heuristic;
mod level;
mod line_bits;
mod line_game;
mod monte_carlo;
mod network;
mod opening;
mod opening_rule;
mod pattern;
mod position;
mod review;
mod search;
mod searcher;
mod shape;
mod strategy;
mod time_management;
#[doc(hidden)]
pub mod training;
mod transposition;
mod tree_search;
mod verdict;

pub use analysis::Analysis;
pub use budget::Budget;
pub use draw_offer::{can_still_win, has_winning_chances};
pub use engine::Engine;
pub use level::{Level, UnknownLevel};
pub use opening::{even_opening, even_position};
pub use review::{Fault, Finding, Review, Threat};
pub use time_management::time_for_move;
pub use verdict::Verdict;
