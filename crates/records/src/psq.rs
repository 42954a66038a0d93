//! Reads and writes Piskvork's `.psq` format. A file has a header, one `x,y,milliseconds` line for each move, and a
//! trailer with the players' names and some end codes.

use oxo_protocol::State;
use oxo_rules::Variant;

use crate::colours::{black, opponent};
use crate::error::{Cause, ParseError, offset};
use crate::record::{Player, RawMove, Record};
use crate::settings::{Size, Vocabulary};
use crate::stated_result::StatedResult;
use crate::{clauses, occupants, player_lines};

const MOVE: &str = "a move such as 8,8,0 (column, row, milliseconds)";

/// The offset of the header line, if there is one.
pub(crate) fn find_start(text: &str) -> Option<usize> {
    starts(text).next()
}

/// The offset of each game's header line.
pub(crate) fn starts(text: &str) -> impl Iterator<Item = usize> {
    // A player may have a name like the header, but no name comes first, and none has a board's size.
    let headers = text.lines().filter(|line| is_header(line)).enumerate();
    headers
        .filter(|(index, line)| *index == 0 || parse_size(line).is_ok() && line.contains(':'))
        .map(|(_, it)| offset(text, it))
}

fn is_header(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '"').to_lowercase();
    line.starts_with("piskvorky") || line.starts_with("piškvorky")
}

pub(crate) fn read(text: &str, vocabulary: Vocabulary) -> Result<Record<'_>, ParseError<'_>> {
    let mut named = Record::default();
    let lines = text.lines().skip_while(|line| !is_header(line)).filter(|line| !player_lines::read(line, &mut named));
    let lines = lines.map(|line| line.trim_matches(is_separator));
    let mut lines = lines.filter(|line| !line.is_empty());
    let header = lines.next().ok_or(Cause::NoGame.without_span())?;
    let mut record = Record::by_colour(vocabulary);
    record.settings.size = Some((parse_size(header)?, header));

    let (mut trailer, mut comments) = (Vec::new(), Vec::new());
    for line in lines {
        match (line.strip_prefix('#'), parse_move(line)) {
            (Some(comment), _) => comments.push(comment),
            (None, Some(raw)) if trailer.is_empty() => record.moves.push(raw),
            (None, _) => trailer.push(line),
        }
    }
    let (names, codes) = trailer.split_at(trailer.iter().position(|line| is_end_code(line)).unwrap_or(trailer.len()));
    let is_stray_move = |line: &&str| parse_move(line).is_some() && fields(line).count() == 3;
    if names.first().is_some_and(|line| resembles_move(line))
        || names.iter().any(|line| parse_move(line).is_some())
        || codes.iter().any(is_stray_move)
    {
        return Err(ParseError::expected(MOVE, trailer[0]));
    }

    for name in codes.iter().filter_map(|line| rule_name(line)) {
        let is = |rule: &str| name.to_ascii_lowercase().starts_with(rule);
        record.settings.exact |= is("standard");
        if is(Variant::Renju.name()) {
            record.settings.name_variant(Variant::Renju, name);
        }
    }
    comments.iter().try_for_each(|comment| record.settings.read_clauses(comment))?;
    record.result = comments.iter().rev().find_map(|comment| StatedResult::parse(comment));
    if let [black, white, ..] = *names {
        record.players = [black, white].map(Player::named).into();
    }
    if !named.players.is_empty() {
        record.players = named.players;
    }
    // Gomocup's closing digit is 0 for a draw. 1 and 2 name the winner by its place in the match, and not by its colour.
    match codes.iter().find(|line| rule_name(line).is_some()) {
        Some(line) if line.starts_with('0') => {
            _ = record.result.get_or_insert(StatedResult { winner: None, reason: None })
        }
        closing => record.is_decided = closing.is_some(),
    }
    Ok(record)
}

fn parse_size(header: &str) -> Result<Size, ParseError<'_>> {
    let sides = || {
        let rest = header.trim_start_matches(|c: char| !c.is_ascii_digit());
        let (width, rest) = rest.split_once(['x', 'X', '×'])?;
        Some((width.trim().parse().ok()?, fields(rest).next()?.parse().ok()?))
    };
    let (width, height) =
        sides().ok_or_else(|| ParseError::expected("a header such as Piskvorky 20x20, 11:11, 0", header))?;
    let size = Size { columns: width, rows: Some(height) };
    if width == height { Ok(size) } else { Err(Cause::NotSquare(width, height).at(header)) }
}

pub(crate) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|field| !field.is_empty())
}

pub(crate) fn parse_move(text: &str) -> Option<RawMove<'_>> {
    // Reject an empty field, because in `1,,7` the time would be mistaken for the row.
    if text.split([',', ';']).any(|field| field.trim().is_empty()) {
        return None;
    }
    let numbers: Vec<i64> = fields(text).map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let ([x, y] | [x, y, _]) = numbers[..] else { return None };
    Some(RawMove { text, seat: None, row: y.saturating_sub(1), col: x.saturating_sub(1) })
}

/// Whether the line looks like a malformed move, as opposed to a player's name.
fn resembles_move(line: &str) -> bool {
    let numbers = fields(line).filter(|field| field.parse::<i64>().is_ok()).count();
    numbers >= 2 || numbers == 1 && (line.contains([',', ';']) || fields(line).count() == 1)
}

/// Whether the line is one of the codes that follow the names: `0`, a negative number, or a rule such as `1,Standard`.
fn is_end_code(line: &str) -> bool {
    line == "0" || line.parse::<i64>().is_ok_and(i64::is_negative) || rule_name(line).is_some()
}

/// The name in a line such as `1,Standard`, with which Gomocup's files end.
fn rule_name(line: &str) -> Option<&str> {
    let name = line.strip_prefix(['0', '1', '2'])?.strip_prefix(is_separator)?.trim_start_matches(is_separator);
    (name.chars().take_while(char::is_ascii_alphabetic).count() >= 3 && !name.contains(',')).then_some(name)
}

pub(crate) fn write(state: &State) -> String {
    // After the size come the kinds of the two players, and who starts. These are the values in Gomocup's own files.
    let mut text = format!("Piskvorky {0}x{0}, 11:11, 0\n", state.size);
    text.extend(state.moves.iter().map(|mark| format!("{},{},0\n", u16::from(mark.col) + 1, u16::from(mark.row) + 1)));
    for seat in [black(state), opponent(black(state))] {
        let name = state.occupant(seat).map(|occupant| occupant.who.name.clone());
        let name = name.filter(|name| can_be_written_as_name(name.as_str()));
        text += &format!("{}\n", name.unwrap_or_else(|| occupants::default_name(seat.index())));
    }
    text += "-1\n";
    if !clauses::are_default(state) {
        text += &format!("# {}\n", clauses::settings_line(state));
    }
    text.extend(StatedResult::describe(state).map(|result| format!("# {result}\n")));
    text + &player_lines::write(state, |name| can_be_written_as_name(name.as_str()))
}

/// Whether `name` would be read back as a name. The format has no escapes, so any other is replaced by a default.
fn can_be_written_as_name(name: &str) -> bool {
    let line = name.trim_matches(is_separator);
    !(line.len() < name.len() || is_header(line) || line.starts_with('#') || resembles_move(line) || is_end_code(line))
}
