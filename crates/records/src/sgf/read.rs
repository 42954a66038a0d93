//! Interprets the properties of an SGF file's main line as a `Record`.

use oxo_rules::{Rules, Seat, Variant};

use super::syntax::{Property, main_line, unescape};
use super::{GOMOKU, OPENING_PROPERTY, OTHER_VARIANT};
use crate::colours::opponent;
use crate::error::{Cause, ParseError};
use crate::record::{Player, RawMove, Record, index_of};
use crate::settings::{Settings, Size, Vocabulary};
use crate::stated_result::StatedResult;

const POINT: &str = "a point of two letters, such as hh";

pub(crate) fn read(text: &str, vocabulary: Vocabulary) -> Result<Record<'_>, ParseError<'_>> {
    let properties = main_line(text)?;
    let mut other_variant = None;
    for property in properties.iter().filter(|property| property.name == "GM") {
        other_variant = other_variant.or((game_type(property)? == OTHER_VARIANT).then_some(property.text));
    }
    let settings = Settings::new(vocabulary);
    let mut record = Record { settings, players: vec![Player::default(); 2], ..Record::default() };
    let (mut stones, mut to_play) = (Vec::new(), None);
    for Property { name, value, text } in properties {
        let value = value.trim();
        match &*name {
            "SZ" => record.settings.size = Some((parse_size(value, text)?, text)),
            "RU" if other_variant.is_some() => record.settings.read_marked_clauses(value)?,
            // Gomocup identifies rule sets by number: 1 means exactly five in a row, and 4 means Renju.
            "RU" if value == "1" => record.settings.exact = true,
            "RU" if value == "4" => record.settings.name_variant(Variant::Renju, text),
            "RU" => record.settings.read_clauses(value)?,
            OPENING_PROPERTY => record.settings.read_marked_clauses(value)?,
            "PB" | "PW" => record.players[seat_of(&name[1..]).index()] = Player::named(&unescape(value)),
            "RE" => record.result = StatedResult::parse(if value == "0" { "draw" } else { value }),
            "PL" if record.moves.is_empty() => to_play = Some((seat_of(value), text)),
            // An empty value is a pass. It is harmless at the end, and elsewhere the next move fails as out of turn.
            "B" | "W" | "AB" | "AW" | "AE" if value.is_empty() => {}
            "B" | "W" => {
                let (row, col) = parse_point(value).ok_or_else(|| ParseError::expected(POINT, text))?;
                record.moves.push(RawMove { text, seat: Some(seat_of(&name)), row, col });
            }
            "AE" => return Err(Cause::Setup("some are taken off the board").at(text)),
            "AB" | "AW" if !record.moves.is_empty() => return Err(Cause::Setup("some come after a move").at(text)),
            "AB" | "AW" => add_stones(&mut stones, seat_of(&name[1..]), value, text)?,
            _ => {}
        }
    }
    if let Some(span) = other_variant.filter(|_| record.settings.variant.is_none()) {
        return Err(Cause::NoVariant.at(span));
    }
    record.is_by_colour = record.settings.have_colours();
    if !record.is_by_colour {
        record.settings.first = to_play.or(record.settings.first);
    }
    let first = if record.is_by_colour { to_play } else { record.settings.first };
    let next = record.moves.first().and_then(|mark| mark.seat).or(first.map(|(seat, _)| seat)).unwrap_or(Seat::FIRST);
    record.setup = stones.len();
    record.moves.splice(..0, interleave_stones(&stones, next)?);
    Ok(record)
}

/// The number in a `GM` property. Fails if it is of a game that oxo does not play.
fn game_type<'a>(property: &Property<'a>) -> Result<u32, ParseError<'a>> {
    let number = property.value.trim().parse().map_err(|_| ParseError::expected("GM[4], for Gomoku", property.text))?;
    let game = match number {
        GOMOKU | OTHER_VARIANT => return Ok(number),
        1 => "Go",
        2 => "Othello",
        3 => "chess",
        5 => "Nine Men's Morris",
        6 => "backgammon",
        7 => "Chinese chess",
        8 => "shogi",
        9 => "Lines of Action",
        10 => "Ataxx",
        11 => "Hex",
        _ => "another game",
    };
    Err(Cause::OtherGame(game, number).at(property.text))
}

fn seat_of(colour: &str) -> Seat {
    if colour.starts_with(['W', 'w', '2']) { opponent(Seat::FIRST) } else { Seat::FIRST }
}

fn parse_size<'a>(value: &str, text: &'a str) -> Result<Size, ParseError<'a>> {
    let (width, height) = value.split_once([':', 'x', 'X']).unwrap_or((value, value));
    let number = |side: &str| side.trim().parse().map_err(|_| ParseError::expected("a size such as SZ[15]", text));
    Ok(Size { columns: number(width)?, rows: Some(number(height)?) })
}

/// Parses SGF's column and row letters into (row, column).
fn parse_point(value: &str) -> Option<(i64, i64)> {
    let &[col, row] = value.as_bytes() else { return None };
    index_of(row).zip(index_of(col))
}

/// Adds the setup stones of one `AB` or `AW` value, which is a point or a rectangle such as `aa:bc`.
fn add_stones<'a>(stones: &mut Vec<RawMove<'a>>, seat: Seat, value: &str, text: &'a str) -> Result<(), ParseError<'a>> {
    let (from, to) = value.split_once(':').unwrap_or((value, value));
    let ((top, left), (bottom, right)) =
        parse_point(from).zip(parse_point(to)).ok_or_else(|| ParseError::expected(POINT, text))?;
    for row in top.min(bottom)..=top.max(bottom) {
        stones.extend((left.min(right)..=left.max(right)).map(|col| RawMove { text, seat: Some(seat), row, col }));
    }
    if stones.len() > usize::from(Rules::MAX_SIZE).pow(2) {
        return Err(Cause::Setup("they do not fit on the board").at(text));
    }
    Ok(())
}

/// Orders the setup stones as alternating moves. The side with more stones starts, or `next` if both have as many.
fn interleave_stones<'a>(stones: &[RawMove<'a>], next: Seat) -> Result<Vec<RawMove<'a>>, ParseError<'a>> {
    let (own, other): (Vec<RawMove>, Vec<RawMove>) = stones.iter().partition(|stone| stone.seat == Some(next));
    let (first, second) = if other.len() > own.len() { (other, own) } else { (own, other) };
    if first.len() > second.len() + 1 {
        return Err(Cause::Setup("one side has at least two more than the other").at(stones[0].text));
    }
    Ok((0..stones.len()).map(|n| if n % 2 == 0 { first[n / 2] } else { second[n / 2] }).collect())
}
