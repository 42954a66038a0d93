//! The Gomocup protocol, both ways: [`Brain`] is oxo's engine for other managers, and [`Outside`] runs theirs for oxo.
//!
//! It is lines of text on standard input and output. A cell is `x,y` from 0, column first. Of oxo's crates this one
//! imports `rules` and `engine`.

mod brain;
mod outside;

pub use brain::Brain;
pub use outside::{Allowance, Outside, OutsideError};

/// The whole numbers in `text`, parted by commas.
fn parse_numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}
