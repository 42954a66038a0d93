//! Makes "win in N" puzzles from the engine's games, and proves them. `docs/puzzles.md` describes both.
//!
//! [`make()`] plays games in `self_play`, picks positions in `candidate` to fill the `quota` of each length, and builds
//! their trees in `solution`. [`prove()`] checks a collection. Both rest on the exact searches in `prover`, which share
//! no code with the engine: the engine only suggests where to look.
//!
//! The crate does no I/O and reads no clock.

mod candidate;
mod make;
mod parallel;
mod prove;
mod prover;
mod quota;
mod rating;
mod self_play;
mod solution;
mod symmetry;

pub use make::{DEFAULT_COUNT, DEFAULT_SEED, make};
pub use prove::{Failure, Report, prove};

/// How far [`make()`] or [`prove()`] has come.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The puzzles that have been made or checked.
    pub done: usize,
    /// The puzzles in all.
    pub total: usize,
}
