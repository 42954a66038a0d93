//! The Smart Game Format (SGF) for Gomoku and Renju, and for oxo's other games under a game type of its own.
//!
//! Where the rules have colours, `B` and `W` are those colours. Elsewhere `B` is seat 0, and either side may start.
//!
//! `syntax` splits the text into nodes, `read` turns those into a `Record`, and `write` serializes a game.

mod read;
mod syntax;
mod write;

pub(crate) use read::read;
pub(crate) use syntax::{find_start, starts};
pub(crate) use write::write;

/// The standard's game type (`GM`) for Gomoku and Renju.
const GOMOKU: u32 = 4;
/// The game type for a variant that the standard has no number for. A program that reads Gomoku refuses it, where it
/// would otherwise play the stones by the wrong rules.
const OTHER_VARIANT: u32 = 1004;
/// The private property for the settings that SGF has none for: the opening rule, its choices and the start.
const OPENING_PROPERTY: &str = "OXO";
/// The private property for the players' symbols, with Black's first.
const SYMBOLS_PROPERTY: &str = "XS";
