//! Strategies for K in a row, on every board that the rules allow.
//!
//! No I/O, no async. Of oxo's crates this one imports only `rules`.

mod heuristic;
mod level;

pub use heuristic::can_still_win;
pub use level::{Level, UnknownLevel};
