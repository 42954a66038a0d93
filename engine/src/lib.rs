//! Strategies for K in a row, on every board that the rules allow. `docs/engine.md` explains the search.
//!
//! No I/O, no async and no clock: the caller says when to stop. Of oxo's crates this one imports only `rules`.

mod budget;
mod engine;
mod heuristic;
mod level;
mod monte_carlo;
mod move_ordering;
mod network;
mod opening;
mod pattern;
mod position;
mod review;
mod search;
mod shape;
mod time_management;
#[doc(hidden)]
pub mod training;
mod verdict;

pub use budget::Budget;
pub use engine::{Analysis, Engine};
pub use heuristic::can_still_win;
pub use level::{Level, UnknownLevel};
pub use opening::even_opening;
pub use review::{Fault, Finding, Review};
pub use time_management::time_for_move;
pub use verdict::Verdict;
