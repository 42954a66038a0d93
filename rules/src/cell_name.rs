//! Cells as people write them, such as `h8`.

use std::fmt;
use std::str::FromStr;

use crate::board::Coord;

/// A cell as gomoku players write it: a letter for the column, from `a`, and a number for the row, from 1 at the
/// bottom.
///
/// A [`Coord`] counts rows from the top, so converting between the two needs the board's size. For a board that may
/// not be square, use [`Ruleset::cell_name`](crate::Ruleset::cell_name) and [`Ruleset::cell`](crate::Ruleset::cell).
///
/// ```
/// use oxo_rules::{CellName, Coord};
///
/// assert_eq!("i9".parse::<CellName>()?.coord(15), Some(Coord { row: 6, col: 8 }));
/// assert_eq!(CellName::of(Coord { row: 7, col: 7 }, 15).unwrap().to_string(), "h8");
/// # Ok::<(), oxo_rules::BadCellName>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct CellName {
    /// The column, counted from 0. It is always less than [`LETTERS`].
    col: u8,
    number: u16,
}

/// The number of letters that can name a column.
const LETTERS: u8 = 26;

/// The error for text that is not a letter followed by a number.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("A cell is a letter and a number, as in h8.")]
#[non_exhaustive]
pub struct BadCellName;

impl CellName {
    /// The name of `at` on a board with `size` rows and columns, or `None` if it is outside that board.
    pub fn of(at: Coord, size: u8) -> Option<Self> {
        Self::on_board(at, size, size)
    }

    pub(crate) fn on_board(at: Coord, rows: u8, columns: u8) -> Option<Self> {
        (at.row < rows && at.col < columns.min(LETTERS)).then(|| Self { col: at.col, number: (rows - at.row).into() })
    }

    /// The cell that has this name on a board with `size` rows and columns, or `None` if it is outside that board.
    pub fn coord(self, size: u8) -> Option<Coord> {
        self.coord_on_board(size, size)
    }

    pub(crate) fn coord_on_board(self, rows: u8, columns: u8) -> Option<Coord> {
        let number = u8::try_from(self.number).ok().filter(|number| (1..=rows).contains(number))?;
        (self.col < columns).then_some(Coord { row: rows - number, col: self.col })
    }

    /// The column's letter, in lower case.
    pub fn letter(self) -> char {
        (b'a' + self.col).into()
    }
}

/// Reads one letter in either case, followed by digits.
impl FromStr for CellName {
    type Err = BadCellName;

    fn from_str(text: &str) -> Result<Self, BadCellName> {
        match text.as_bytes() {
            [letter, digits @ ..] if letter.is_ascii_alphabetic() && digits.iter().all(u8::is_ascii_digit) => {
                let number = text[1..].parse().map_err(|_| BadCellName)?;
                Ok(Self { col: letter.to_ascii_lowercase() - b'a', number })
            }
            _ => Err(BadCellName),
        }
    }
}

impl fmt::Display for CellName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter(), self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coord(text: &str, size: u8) -> Option<[u8; 2]> {
        text.parse::<CellName>().unwrap().coord(size).map(Into::into)
    }

    #[test]
    fn rows_are_counted_from_one_at_the_bottom() {
        assert_eq!(["a1", "H8", "i9", "o15"].map(|it| coord(it, 15)), [[14, 0], [7, 7], [6, 8], [0, 14]].map(Some));
        assert_eq!(["a0", "a16", "p1", "a257"].map(|it| coord(it, 15)), [None; 4]);
    }

    #[test]
    fn every_cell_has_a_name_that_leads_back_to_it() {
        for at in (0..20).flat_map(|row| (0..20).map(move |col| Coord { row, col })) {
            assert_eq!(coord(&CellName::of(at, 20).unwrap().to_string(), 20), Some(at.into()));
        }
        assert_eq!(CellName::of(Coord { row: 3, col: 0 }, 3), None);
    }

    #[test]
    fn only_a_letter_and_digits_are_a_name() {
        for text in ["", "h", "8", "8h", "hh8", "h+8", "h-8", "h8i9", "é8", "h99999"] {
            assert_eq!(text.parse::<CellName>(), Err(BadCellName), "{text}");
        }
    }
}
