//! The rules of K in a row and its variants: whose turn it is, which actions are legal, and how a game ends.
//!
//! A [`Ruleset`] says which game is played, and a [`Position`] plays one game by it. Each [`Variant`] and each
//! [`OpeningRule`] is one file, in `variant/` or `opening/`. [`Rules`] and [`Game`] are the same for plain K in a row
//! alone.
//!
//! This is the lowest layer of oxo: it does no I/O, reads no clock and depends on no other oxo crate. The server, the
//! clients and the engine all use it.
//!
//! ```
//! use oxo_rules::{Action, Coord, Position, Preset, Seat};
//!
//! let mut position = Position::new(Preset::Gravity.ruleset(), Seat::FIRST);
//! assert_eq!(position.legal_actions().len(), 7);
//! position.apply(Action::Place(Coord { row: 5, col: 3 }))?;
//! assert!(position.apply(Action::Place(Coord { row: 0, col: 3 })).is_err());
//! # Ok::<(), oxo_rules::ActionError>(())
//! ```

mod action;
mod board;
mod cell_name;
mod game;
mod line;
mod opening;
mod position;
mod preset;
mod rules;
mod ruleset;
mod seat;
mod setup;
mod variant;
mod variant_set;

pub use action::{Action, ActionError, Chosen, LegalMove, Move, MoveError, Outcome};
pub use board::{Board, Coord};
pub use cell_name::{BadCellName, CellName};
pub use game::Game;
pub use line::Line;
pub use opening::{Choice, OpeningRule};
pub use position::{Position, ReplayError};
pub use preset::Preset;
pub use rules::{Rules, RulesError};
pub use ruleset::Ruleset;
pub use seat::{NoSuchSeat, Seat, SeatSet};
pub use setup::{Setup, SetupError};
pub use variant::{BoardShape, Layout, Region, Variant};
pub use variant_set::VariantSet;
