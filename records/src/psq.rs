//! Piskvork's `.psq`: a header, one `x,y,milliseconds` line a move, and a trailer.

use oxo_protocol::State;
use oxo_rules::Seat;

use crate::colours::{opponent, starter};
use crate::error::{Cause, Fault, offset};
use crate::record::{Player, Record, Written};
use crate::stated_result::Verdict;
use crate::{occupants, settings};

const MOVE: &str = "a move such as 8,8,0 (column, row, milliseconds)";

pub(crate) fn start(text: &str) -> Option<usize> {
    text.lines().find(|line| is_header(line)).map(|header| offset(text, header))
}

fn is_header(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '"').to_lowercase();
    line.starts_with("piskvorky") || line.starts_with("piškvorky")
}

pub(crate) fn read(text: &str) -> Result<Record<'_>, Fault<'_>> {
    let lines = text.lines().skip_while(|line| !is_header(line)).map(|line| line.trim_matches(is_gap));
    let mut lines = lines.filter(|line| !line.is_empty());
    let header = lines.next().ok_or(Cause::NoGame.anywhere())?;
    let mut record = Record::default();
    record.settings.size = Some((size(header)?, header));

    let (mut trailer, mut notes) = (Vec::new(), Vec::new());
    for line in lines {
        match (line.strip_prefix('#'), written(line)) {
            (Some(note), _) => notes.push(note),
            (None, Some(written)) if trailer.is_empty() => record.moves.push(written),
            (None, _) => trailer.push(line),
        }
    }
    let (names, codes) = trailer.split_at(trailer.iter().position(|line| is_code(line)).unwrap_or(trailer.len()));
    let is_stray_move = |line: &&str| written(line).is_some() && fields(line).count() == 3;
    if names.first().is_some_and(|line| resembles_move(line))
        || names.iter().any(|line| written(line).is_some())
        || codes.iter().any(is_stray_move)
    {
        return Err(Fault::expected(MOVE, trailer[0]));
    }

    notes.iter().for_each(|note| record.settings.learn(note));
    let is_standard = |name: &str| name.to_ascii_lowercase().starts_with("standard");
    record.settings.exact |= codes.iter().filter_map(|line| tournament(line)).any(is_standard);
    let black = record.settings.starter();
    record.verdict = notes.iter().rev().find_map(|note| Verdict::parse(note, black));
    if let [first, second, ..] = *names {
        let by_seat = if black == Seat::FIRST { [first, second] } else { [second, first] };
        record.players = by_seat.map(Player::named).into();
    }
    Ok(record)
}

fn size(header: &str) -> Result<i64, Fault<'_>> {
    let sides = || {
        let rest = header.trim_start_matches(|c: char| !c.is_ascii_digit());
        let (width, rest) = rest.split_once(['x', 'X', '×'])?;
        Some((width.trim().parse().ok()?, fields(rest).next()?.parse().ok()?))
    };
    let (width, height) =
        sides().ok_or_else(|| Fault::expected("a header such as Piskvorky 20x20, 11:11, 0", header))?;
    if width == height { Ok(width) } else { Err(Cause::NotSquare(width, height).at(header)) }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_gap).filter(|field| !field.is_empty())
}

fn written(text: &str) -> Option<Written<'_>> {
    // With a field left empty, the time would pass for the row.
    if text.split([',', ';']).any(|field| field.trim().is_empty()) {
        return None;
    }
    let numbers: Vec<i64> = fields(text).map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let ([x, y] | [x, y, _]) = numbers[..] else { return None };
    Some(Written { text, seat: None, row: y.saturating_sub(1), col: x.saturating_sub(1) })
}

/// Tells a broken last move from a player's name.
fn resembles_move(line: &str) -> bool {
    let numbers = fields(line).filter(|field| field.parse::<i64>().is_ok()).count();
    numbers >= 2 || numbers == 1 && (line.contains([',', ';']) || fields(line).count() == 1)
}

/// The lines that follow the names.
fn is_code(line: &str) -> bool {
    line == "0" || line.parse::<i64>().is_ok_and(i64::is_negative) || tournament(line).is_some()
}

/// Gomocup's files end in a line such as `1,Standard`.
fn tournament(line: &str) -> Option<&str> {
    let name = line.strip_prefix(['0', '1', '2'])?.strip_prefix(is_gap)?.trim_start_matches(is_gap);
    (name.chars().take_while(char::is_ascii_alphabetic).count() >= 3 && !name.contains(',')).then_some(name)
}

pub(crate) fn write(state: &State) -> String {
    let (size, centre) = (state.size, state.size / 2 + 1);
    let mut text = format!("Piskvorky {size}x{size}, {centre}:{centre}, 0\n");
    text.extend(state.moves.iter().map(|mark| format!("{},{},0\n", u16::from(mark.col) + 1, u16::from(mark.row) + 1)));
    for seat in [starter(state), opponent(starter(state))] {
        let name = state.occupant(seat).map(|occupant| occupant.who.name.clone());
        let name = name.filter(|name| passes_for_name(name.as_str()));
        text += &format!("{}\n", name.unwrap_or_else(|| occupants::default_name(seat.index())));
    }
    text += "-1\n";
    if !settings::are_usual(state) {
        text += &settings::note(state);
    }
    text.extend(Verdict::in_words(state).map(|result| format!("# {result}\n")));
    text
}

/// The format has no escapes.
fn passes_for_name(name: &str) -> bool {
    let line = name.trim_matches(is_gap);
    !(line.is_empty() || line.starts_with('#') || resembles_move(line) || is_code(line))
}
