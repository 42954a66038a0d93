//! The Gomocup protocol, both ways: [`Brain`] is oxo's engine for other managers, and [`Outside`] runs theirs for oxo.
//!
//! It is lines of text on standard input and output. A cell is `x,y` from 0, column first. Of oxo's crates this one
//! imports `rules` and `engine`.

mod brain;
mod outside;
mod parse;

pub use brain::Brain;
pub use outside::{Allowance, Outside, OutsideError};
