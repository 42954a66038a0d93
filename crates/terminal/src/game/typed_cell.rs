//! Reads a cell that the user has typed, as a row and a column (`7 7`) or by its name (`h8`). Where a player
//! picks a column, its number or its letter is enough.

use oxo_protocol::printable;
use oxo_rules::CellName;

use crate::grid::Grid;

/// Why typed text is not a cell.
#[derive(Clone, PartialEq, Debug, thiserror::Error)]
pub(crate) enum BadCell {
    #[error("Nothing was typed")]
    Empty,
    #[error("That is only one number")]
    OneNumber,
    #[error("That is more than two numbers")]
    TooManyNumbers,
    #[error("\"{:.30}\" is neither a whole number nor a cell", printable(.0))]
    Unreadable(String),
    /// A name, and the board that has no such cell.
    #[error("There is no {0}: cells go from a1 at the bottom left to {last}", last = .1.row_label(0))]
    OffBoard(CellName, Grid),
    #[error("The columns are {}", .0.column_range())]
    NoSuchColumn(Grid),
}

/// Returns the row and the column, counted from 0 at the top left. Two numbers are returned as they are, even if they
/// are outside the board, and the server then refuses the move. A column alone stands for its top cell.
pub(crate) fn parse_cell(typed: &str, grid: Grid) -> Result<(i64, i64), BadCell> {
    let bare = typed.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    let parts: Vec<_> = bare.split(|c: char| c == ',' || c.is_whitespace()).filter(|part| !part.is_empty()).collect();
    if let [word] = parts[..]
        && grid.is_played_by_column()
        && let Some(col) = number(word).or_else(|| letter_number(word))
    {
        return grid.coord(0, col).map(|_| (0, col)).ok_or(BadCell::NoSuchColumn(grid));
    }
    let is_one_word = matches!(parts[..], [_]) || matches!(parts[..], [letter, _] if letter.len() == 1);
    if is_one_word && let Ok(name) = parts.concat().parse::<CellName>() {
        let at = grid.cell_named(name).ok_or(BadCell::OffBoard(name, grid))?;
        return Ok((at.row.into(), at.col.into()));
    }
    let numbers = parts.iter().map(|&part| number(part).ok_or_else(|| BadCell::Unreadable(part.into())));
    match numbers.collect::<Result<Vec<_>, _>>()?[..] {
        [row, col] => Ok((row, col)),
        [] => Err(BadCell::Empty),
        [_] => Err(BadCell::OneNumber),
        _ => Err(BadCell::TooManyNumbers),
    }
}

/// The place of a single letter in the alphabet, counted from 0.
fn letter_number(word: &str) -> Option<i64> {
    let letter = word.parse::<char>().ok().filter(char::is_ascii_alphabetic)?;
    Some((letter.to_ascii_lowercase() as u8 - b'a').into())
}

/// Parses a coordinate. One that overflows becomes -1, so that the server refuses it as off the board like any other.
fn number(text: &str) -> Option<i64> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    text.parse::<i64>().or_else(|e| if matches!(e.kind(), PosOverflow | NegOverflow) { Ok(-1) } else { Err(e) }).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_read_by_its_name_as_people_type_it() {
        for typed in ["i9", "I9", "i 9", "i,9", " (i9) ", "6 8"] {
            assert_eq!(parse_cell(typed, Grid::new(15, 15, None)), Ok((6, 8)), "{typed}");
        }
        assert_eq!(parse_cell("a1 2", Grid::new(15, 15, None)), Err(BadCell::Unreadable("a1".into())));
    }

    #[test]
    fn a_name_outside_the_board_is_answered_with_the_range_of_names() {
        let message = parse_cell("h8", Grid::new(3, 3, None)).unwrap_err().to_string();
        assert_eq!(message, "There is no h8: cells go from a1 at the bottom left to c3");
    }

    #[test]
    fn a_column_alone_is_enough_only_where_a_player_picks_one() {
        let gravity = Grid::of_ruleset(&oxo_rules::Preset::Gravity.ruleset());
        assert_eq!(["3", "d", " D ", "d6"].map(|typed| parse_cell(typed, gravity)), [const { Ok((0, 3)) }; 4]);
        for typed in ["7", "h", "-1"] {
            let message = parse_cell(typed, gravity).unwrap_err().to_string();
            assert_eq!(message, "The columns are 0 to 6 or a to g");
        }
        assert_eq!(parse_cell("3", Grid::new(7, 7, None)), Err(BadCell::OneNumber));
    }
}
