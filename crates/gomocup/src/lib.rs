//! Both sides of the Gomocup protocol, by which a manager (a GUI or a tournament runner) talks to a Gomoku engine.
//!
//! [`Brain`] is the engine's side, and lets other managers run oxo's engine. "Brain" is the protocol's word for an
//! engine. [`ExternalEngine`] is the manager's side, and runs an external engine for oxo's bots and matches.
//!
//! The protocol is lines of text on standard input and output. A cell is `x,y`, counted from 0, with the column first.
//! This crate depends on `oxo-rules` and `oxo-engine`.

mod brain;
mod external;
mod notation;

pub use brain::Brain;
#[doc(hidden)]
pub use external::{EngineCommand, Transport, answer_to, is_start};
pub use external::{ExternalEngine, ExternalEngineError, SearchLimits};
// The earlier name of the error. It is a re-export because a type alias would not let users import the variants.
pub use external::ExternalEngineError as OutsideError;

/// The earlier name of [`ExternalEngine`].
pub use external::ExternalEngine as Outside;

/// The earlier name of [`SearchLimits`].
#[deprecated = "renamed to `SearchLimits`"]
pub type Allowance = SearchLimits;
