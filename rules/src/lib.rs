//! The rules of K in a row on an N×N board: whose turn it is, which moves are legal, and how a game ends.
//!
//! [`Rules`] holds the settings, and [`Game`] plays one game by them. This is the lowest layer of oxo: it does no I/O,
//! reads no clock and depends on no other oxo crate. The server, the clients and the engine all use it.
//!
//! ```
//! use oxo_rules::{Game, MoveError, Rules, Seat};
//!
//! let mut game = Game::new(Rules::new(3, 3, 2)?, Seat::FIRST);
//! game.play(game.check(Seat::FIRST, 1, 1)?);
//! assert_eq!(game.check(Seat::FIRST, 0, 0), Err(MoveError::NotYourTurn));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod cell_name;
mod game;
mod line;
mod preset;
mod rules;
mod seat;

pub use board::{Board, Coord};
pub use cell_name::{BadCellName, CellName};
pub use game::{Game, LegalMove, Move, MoveError, Outcome};
pub use line::Line;
pub use preset::Preset;
pub use rules::{Rules, RulesError};
pub use seat::{NoSuchSeat, Seat, SeatSet};
