//! The collection of "win in N" puzzles, and the judging of a solver's moves. `docs/puzzles.md` describes the file.
//!
//! Each [`Puzzle`] holds its whole solution, so judging needs no search. `oxo-puzzle-maker` makes and proves them. This
//! crate does no I/O and depends only on `oxo-rules`.
//!
//! ```
//! use oxo_puzzles::{Progress, Puzzle};
//!
//! let puzzle = &Puzzle::all()[0];
//! let main_line = puzzle.attempt(&[]).rest;
//! let own_moves: Vec<_> = main_line.into_iter().step_by(2).collect();
//! assert_eq!(puzzle.attempt(&own_moves).progress, Progress::Solved);
//! ```

mod attempt;
mod collection;
mod id;
mod puzzle;
mod read;
mod solution;
mod write;

pub use attempt::{Attempt, Progress};
pub use collection::COLLECTION;
pub use puzzle::Puzzle;
pub use read::{ReadError, read};
pub use solution::{Solution, WinningMove};
