//! Reads and writes a plain list of moves, such as `h8 i9` or `h8i9`. The letter is the column, and the number is the
//! row, counted from 1 at the top. In the format `pos` it counts from the bottom.
//!
//! People type these files, so the reader skips move numbers, a title and closing remarks. It must still report a
//! mistyped move, and never silently drop it as prose.

use oxo_protocol::State;
use oxo_rules::Rules;

use crate::error::{Cause, ParseError, offset};
use crate::record::{RawMove, Record, index_of, letter};
use crate::ruleset::DEFAULT_SIZE;
use crate::settings::Vocabulary;
use crate::stated_result::StatedResult;
use crate::writable::is_plain;
use crate::{clauses, player_lines};

pub(crate) const MOVE: &str = "a move such as h8";

pub(crate) fn read(text: &str, vocabulary: Vocabulary) -> Result<Record<'_>, ParseError<'_>> {
    let mut record = Record::by_colour(vocabulary);
    // `trailer` is the first word after the moves. If another move follows it, it was a mistyped move.
    let mut trailer = None;
    let mut has_title = false;
    for line in text.lines() {
        if player_lines::read(line, &mut record) {
            continue;
        }
        let (line, comment) = split_comment(line);
        record.settings.read_clauses(comment)?;
        if clauses::is_marked(line) {
            record.settings.read_clauses(line)?;
            continue;
        }
        let (moves, prose) = leading_moves(line, record.moves.len());
        if let (Some(typo), false) = (trailer, moves.is_empty()) {
            return Err(ParseError::expected(MOVE, typo));
        }
        let shares_line = !moves.is_empty();
        record.moves.extend(moves);
        let Some(word) = words(prose).next() else { continue };

        let result = StatedResult::parse(prose);
        let is_result = result.is_some() || word == "*";
        let is_last_move = |word: &str| record.moves.last().is_some_and(|last| last.text.eq_ignore_ascii_case(word));
        let hides_move = words(prose).any(|word| parse_moves(word).is_some() && !(is_result && is_last_move(word)));
        if hides_move || trailer.is_none() && !is_result && (shares_line || resembles_move(word, prose)) {
            return Err(ParseError::expected(MOVE, trailer.unwrap_or(word)));
        }
        record.result = record.result.or(result);
        if record.moves.is_empty() {
            has_title |= !is_result;
            record.settings.read_clauses(prose)?;
        } else {
            trailer = trailer.or(Some(word));
        }
    }
    if record.moves.is_empty() && !record.settings.is_marked && (has_title || record.settings.size.is_none()) {
        let first_line = text.lines().find(|line| !line.trim().is_empty());
        return Err(first_line.map_or(Cause::Empty.without_span(), |line| Cause::NoGame.at(line)));
    }
    record.inferred_size = Some(inferred_size(record.moves.iter().map(|mark| mark.row.max(mark.col))));
    Ok(record)
}

/// The offset of each line, if the text is one `pos` game on each. A list with one move on each line is a single game.
pub(crate) fn pos_starts(text: &str) -> Vec<usize> {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let counts: Option<Vec<_>> = lines().map(|line| parse_moves(line).map(|moves| moves.len())).collect();
    let has_several = counts.is_some_and(|counts| counts.iter().any(|&count| count > 1));
    lines().filter(|_| has_several).map(|line| offset(text, line)).collect()
}

/// The board size for a list that states none: the default, or the largest size if a move lies outside that.
fn inferred_size(mut indices: impl Iterator<Item = i64>) -> i64 {
    let needs_more = indices.any(|index| index >= DEFAULT_SIZE);
    if needs_more { Rules::MAX_SIZE.into() } else { DEFAULT_SIZE }
}

fn split_comment(line: &str) -> (&str, &str) {
    let start = [line.find('#'), line.find("//")].into_iter().flatten().min();
    line.split_at(start.unwrap_or(line.len()))
}

/// Splits at whitespace and punctuation, and drops annotations such as `!?`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || ",;|\"'()[]\u{200B}\u{FEFF}，、".contains(c);
    let words = text.split(is_separator).map(|word| word.trim_end_matches(['!', '?']));
    words.filter(|word| word.contains(|c: char| c.is_alphanumeric() || c == '*'))
}

/// Splits `line` into the moves at its start and the remaining text. `played` is the number of earlier moves.
fn leading_moves(line: &str, played: usize) -> (Vec<RawMove<'_>>, &str) {
    let mut moves = Vec::new();
    let mut words = words(line).peekable();
    while let Some(word) = words.next() {
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_numbered = after_digits.len() < word.len() && after_digits.starts_with(['.', ':']);
        let unnumbered = if is_numbered { after_digits.trim_start_matches(['.', ':']) } else { word };
        // A bare number is a move number only if it starts the line and has the expected value. Otherwise it could be a
        // move whose letter is missing.
        let counts = |n: usize| n == played + 1 || played.is_multiple_of(2) && n == played / 2 + 1;
        let is_count = moves.is_empty() && word.parse().is_ok_and(counts) && words.peek().is_some();
        let has_bracket = after_digits.is_empty() && line[offset(line, word) + word.len()..].starts_with(')');
        match parse_moves(unnumbered) {
            Some(parsed) => moves.extend(parsed),
            None if unnumbered.is_empty() || is_count || has_bracket => {}
            None => return (moves, &line[offset(line, word)..]),
        }
    }
    (moves, "")
}

/// Parses a word of one or more moves, such as `h8` or `h8i9`. Returns `None` if it contains anything else.
pub(crate) fn parse_moves(mut word: &str) -> Option<Vec<RawMove<'_>>> {
    let mut moves = Vec::new();
    loop {
        let col = index_of(*word.as_bytes().first()?)?;
        let (text, rest) = word.split_at(1 + word[1..].bytes().take_while(u8::is_ascii_digit).count());
        moves.push(RawMove { text, seat: None, row: text[1..].parse::<i64>().ok()? - 1, col });
        word = rest.trim_start_matches(['-', '.', '/']);
        if word.is_empty() {
            return Some(moves);
        }
    }
}

/// Whether `word` looks like a mistyped move, as opposed to the first word of a title or a remark.
fn resembles_move(word: &str, line: &str) -> bool {
    let (length, is_alone) = (word.chars().count(), words(line).nth(1).is_none());
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let holds_moves = word.as_bytes().windows(2).filter(|two| two[0].is_ascii_alphabetic() && two[1].is_ascii_digit());
    let is_board = word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(['x', 'X', '×']);
    !is_board && (has_digit && length <= 4 || is_alone && length <= 2 || holds_moves.count() >= 2)
        || word.get(..2).and_then(parse_moves).is_some()
}

pub(crate) fn write(state: &State) -> String {
    let inferred_size = inferred_size(state.moves.iter().map(|mark| mark.row.max(mark.col).into()));
    let is_implied = !state.moves.is_empty() && inferred_size == i64::from(state.size) && clauses::are_default(state);
    // The settings of a game that is not plain are no comment, so that a reader which does not know them stops there.
    let comment = if is_plain(state) { "# " } else { "" };
    let mut text = if is_implied { String::new() } else { format!("{comment}{}\n", clauses::settings_line(state)) };
    let moves: Vec<_> = state.moves.iter().map(|m| format!("{}{}", letter(m.col), u16::from(m.row) + 1)).collect();
    let lines = (!moves.is_empty()).then(|| moves.join(" ")).into_iter().chain(StatedResult::describe(state));
    text.extend(lines.map(|line| line + "\n"));
    text + &player_lines::write(state, |_| false)
}

pub(crate) fn write_pos(state: &State) -> String {
    let cells = state.moves.iter().map(|mark| format!("{}{}", letter(mark.col), state.rows().saturating_sub(mark.row)));
    cells.chain(["\n".into()]).collect()
}
