//! Reads Piskvork's `.rec` format: the two names, one `x,y,milliseconds` line for each move, and a closing number. Unlike
//! in `.psq`, cells count from 0, and the board's size is not given.

use crate::error::{ParseError, offset};
use crate::psq::{is_separator, parse_move};
use crate::record::{Player, RawMove, Record};
use crate::settings::Vocabulary;

const MOVE: &str = "a move such as 7,7,0 (column, row, milliseconds)";
/// The size of Piskvork's board, unless its user has changed it.
const DEFAULT_SIZE: i64 = 20;

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| line.trim_matches(is_separator)).filter(|line| !line.is_empty())
}

/// The offset of the first move, if at most two names come before it.
pub(crate) fn find_start(text: &str) -> Option<usize> {
    let is_move = |line: &&str| parse_move(line).is_some() && line.split([',', ';', '\t']).count() == 3;
    lines(text).take(3).find(is_move).map(|line| offset(text, line))
}

pub(crate) fn read(text: &str, vocabulary: Vocabulary) -> Result<Record<'_>, ParseError<'_>> {
    let (names, rest) = text.split_at(find_start(text).unwrap_or(0));
    let mut record = Record { inferred_size: Some(DEFAULT_SIZE), ..Record::by_colour(vocabulary) };
    record.players = lines(names).map(Player::named).collect();
    let mut lines = lines(rest).peekable();
    while let Some(line) = lines.next() {
        match parse_move(line) {
            Some(raw) => record.moves.push(RawMove { row: raw.row + 1, col: raw.col + 1, ..raw }),
            None if line.parse::<i8>().is_ok() && lines.peek().is_none() => {}
            None => return Err(ParseError::expected(MOVE, line)),
        }
    }
    Ok(record)
}
