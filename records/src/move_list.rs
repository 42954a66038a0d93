//! A plain list of moves: `h8 i9` or `h8i9`. The letter is the column, and the number is the row from the top.

use oxo_protocol::State;
use oxo_rules::Rules;

use crate::error::{Cause, Fault, offset};
use crate::record::{Record, Written, index_of, letter};
use crate::settings::{self, USUAL_SIZE};
use crate::stated_result::Verdict;

const MOVE: &str = "a move such as h8";

pub(crate) fn read(text: &str) -> Result<Record<'_>, Fault<'_>> {
    let mut record = Record::default();
    // The first word after the moves. It was a typo if another move turns up.
    let mut trailer = None;
    let mut has_title = false;
    for line in text.lines() {
        let (line, comment) = split_comment(line);
        record.settings.learn(comment);
        let (moves, prose) = leading_moves(line, record.moves.len());
        if let (Some(typo), false) = (trailer, moves.is_empty()) {
            return Err(Fault::expected(MOVE, typo));
        }
        let shares_line = !moves.is_empty();
        record.moves.extend(moves);
        let Some(word) = words(prose).next() else { continue };

        let verdict = Verdict::parse(prose, record.settings.starter());
        let is_result = verdict.is_some() || word == "*";
        let is_last_move = |word: &str| record.moves.last().is_some_and(|last| last.text.eq_ignore_ascii_case(word));
        let hides_move = words(prose).any(|word| cells(word).is_some() && !(is_result && is_last_move(word)));
        if hides_move || trailer.is_none() && !is_result && (shares_line || resembles_move(word, prose)) {
            return Err(Fault::expected(MOVE, trailer.unwrap_or(word)));
        }
        record.verdict = record.verdict.or(verdict);
        if record.moves.is_empty() {
            has_title |= !is_result;
            record.settings.learn(prose);
        } else {
            trailer = trailer.or(Some(word));
        }
    }
    if record.moves.is_empty() && (has_title || record.settings.size.is_none()) {
        let first_line = text.lines().find(|line| !line.trim().is_empty());
        return Err(first_line.map_or(Cause::Empty.anywhere(), |line| Cause::NoGame.at(line)));
    }
    record.likely_size = Some(likely_size(record.moves.iter().map(|mark| mark.row.max(mark.col))));
    Ok(record)
}

fn likely_size(mut indices: impl Iterator<Item = i64>) -> i64 {
    let needs_more = indices.any(|index| index >= USUAL_SIZE);
    if needs_more { Rules::MAX_SIZE.into() } else { USUAL_SIZE }
}

fn split_comment(line: &str) -> (&str, &str) {
    let start = [line.find('#'), line.find("//")].into_iter().flatten().min();
    line.split_at(start.unwrap_or(line.len()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || ",;|\"'()[]\u{200B}\u{FEFF}，、".contains(c);
    let words = text.split(is_gap).map(|word| word.trim_end_matches(['!', '?']));
    words.filter(|word| word.contains(|c: char| c.is_alphanumeric() || c == '*'))
}

/// The moves that begin `line`, and the rest of it.
fn leading_moves(line: &str, played: usize) -> (Vec<Written<'_>>, &str) {
    let mut moves = Vec::new();
    let mut words = words(line).peekable();
    while let Some(word) = words.next() {
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_numbered = after_digits.len() < word.len() && after_digits.starts_with(['.', ':']);
        let unnumbered = if is_numbered { after_digits.trim_start_matches(['.', ':']) } else { word };
        // A bare number could be a move that lost its letter, unless it opens the line and counts right.
        let counts = |n: usize| n == played + 1 || played.is_multiple_of(2) && n == played / 2 + 1;
        let is_count = moves.is_empty() && word.parse().is_ok_and(counts) && words.peek().is_some();
        let has_bracket = after_digits.is_empty() && line[offset(line, word) + word.len()..].starts_with(')');
        match cells(unnumbered) {
            Some(cells) => moves.extend(cells),
            None if unnumbered.is_empty() || is_count || has_bracket => {}
            None => return (moves, &line[offset(line, word)..]),
        }
    }
    (moves, "")
}

/// The moves in a word that holds nothing else.
fn cells(mut word: &str) -> Option<Vec<Written<'_>>> {
    let mut cells = Vec::new();
    loop {
        let col = index_of(*word.as_bytes().first()?)?;
        let (text, rest) = word.split_at(1 + word[1..].bytes().take_while(u8::is_ascii_digit).count());
        cells.push(Written { text, seat: None, row: text[1..].parse::<i64>().ok()? - 1, col });
        word = rest.trim_start_matches(['-', '.', '/']);
        if word.is_empty() {
            return Some(cells);
        }
    }
}

/// Tells a mistyped first or last move from the first word of a title or a remark.
fn resembles_move(word: &str, line: &str) -> bool {
    let (length, is_alone) = (word.chars().count(), words(line).nth(1).is_none());
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let holds_moves = word.as_bytes().windows(2).filter(|two| two[0].is_ascii_alphabetic() && two[1].is_ascii_digit());
    let is_board = word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(['x', 'X', '×']);
    !is_board && (has_digit && length <= 4 || is_alone && length <= 2 || holds_moves.count() >= 2)
        || word.get(..2).and_then(cells).is_some()
}

pub(crate) fn write(state: &State) -> String {
    let likely_size = likely_size(state.moves.iter().map(|mark| mark.row.max(mark.col).into()));
    let is_plain = !state.moves.is_empty() && likely_size == i64::from(state.size) && settings::are_usual(state);
    let mut text = if is_plain { String::new() } else { settings::note(state) };
    let moves: Vec<_> = state.moves.iter().map(|m| format!("{}{}", letter(m.col), u16::from(m.row) + 1)).collect();
    let lines = (!moves.is_empty()).then(|| moves.join(" ")).into_iter().chain(Verdict::in_words(state));
    text.extend(lines.map(|line| line + "\n"));
    text
}
