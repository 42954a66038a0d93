//! Interprets the nodes of an SGF game tree as a `Record`.

use std::collections::BTreeMap;

use oxo_rules::{Rules, Seat, Variant};

use super::syntax::{Property, nodes, unescape};
use super::{GOMOKU, OPENING_PROPERTY, OTHER_VARIANT, SYMBOLS_PROPERTY};
use crate::colours::opponent;
use crate::error::{Cause, ParseError};
use crate::record::{Player, RawMove, Record, index_of};
use crate::settings::{Settings, Size, Vocabulary};
use crate::stated_result::StatedResult;

const POINT: &str = "a point of two letters, such as hh";
/// The opening rules of Renju, by which some programs name the game.
const RENJU_OPENINGS: [&str; 7] = ["rif", "soosyrv", "taraguchi", "yamaguchi", "tarannikov", "sakata", "jonsson"];
/// The properties that are kept as comments: on a node, on the game, and a node's name.
const COMMENTS: [&str; 3] = ["C", "GC", "N"];
/// The properties that describe only the file or the program that wrote it, so that leaving them out loses nothing.
const IGNORED: [&str; 8] = ["FF", "GM", "CA", "AP", "ST", "KM", "HA", "PL"];

struct Reader<'a> {
    record: Record<'a>,
    stones: Vec<RawMove<'a>>,
    to_play: Option<(Seat, &'a str)>,
    symbols: Vec<String>,
    is_other_variant: bool,
    /// The properties that are not kept, each with where it first is.
    left_out: BTreeMap<String, &'a str>,
}

pub(crate) fn read(text: &str, vocabulary: Vocabulary, as_gomoku: bool) -> Result<Record<'_>, ParseError<'_>> {
    let nodes = nodes(text)?;
    let main_line = || nodes.iter().take_while(|node| node.is_on_main_line).flat_map(|node| &node.properties);
    let mut other_variant = None;
    for property in main_line().filter(|property| property.name == "GM") {
        let number = game_type(property).or_else(|error| if as_gomoku { Ok(GOMOKU) } else { Err(error) })?;
        other_variant = other_variant.or((number == OTHER_VARIANT).then_some(property.text));
    }
    let record =
        Record { settings: Settings::new(vocabulary), players: vec![Player::default(); 2], ..Record::default() };
    let (stones, symbols, left_out) = Default::default();
    let mut reader =
        Reader { record, stones, to_play: None, symbols, is_other_variant: other_variant.is_some(), left_out };
    // The number of the position at each node, as in `Notes`.
    let mut positions = Vec::with_capacity(nodes.len());
    let mut comments = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let before = node.parent.map_or(Some(0), |parent| positions[parent]);
        let mut position = before;
        for property in &node.properties {
            if node.is_on_main_line {
                reader.read_main_line(property)?;
                position = Some(reader.main_line_length());
            } else {
                position = position.and_then(|from| reader.read_variation(property, from));
            }
        }
        comments.extend(node.properties.iter().filter(|it| COMMENTS.contains(&it.name.as_str())));
        // A comment that opens a variation, before its first move, is about that move.
        let has_next = nodes.get(index + 1).is_some_and(|next| next.parent == Some(index));
        if !(node.starts_variation && position == before && has_next) {
            reader
                .record
                .notes
                .comments
                .extend(comments.drain(..).filter_map(|it| Some((position?, unescape(it.value)))));
        }
        positions.push(position);
    }
    if let Some(span) = other_variant.filter(|_| reader.record.settings.variant.is_none()) {
        return Err(Cause::NoVariant.at(span));
    }
    Ok(reader.finish())
}

impl<'a> Reader<'a> {
    fn main_line_length(&self) -> usize {
        self.stones.len() + self.record.moves.len()
    }

    fn read_main_line(&mut self, property: &Property<'a>) -> Result<(), ParseError<'a>> {
        let (record, name, value, text) = (&mut self.record, &*property.name, property.value.trim(), property.text);
        match name {
            "SZ" => record.settings.size = Some((parse_size(value, text)?, text)),
            "RU" if self.is_other_variant => record.settings.read_marked_clauses(value)?,
            // Gomocup identifies rule sets by number: 1 means exactly five in a row, and 4 means Renju.
            "RU" if value == "1" => record.settings.exact = true,
            "RU" if value == "4" => record.settings.name_variant(Variant::Renju, text),
            "RU" if RENJU_OPENINGS.iter().any(|it| value.to_lowercase().starts_with(it)) => {
                record.settings.name_variant(Variant::Renju, text);
            }
            "RU" => {
                record.settings.read_clauses(value)?;
                let is_known = value == "0" || Settings::are_all_known(value);
                record.warnings.extend((!is_known).then(|| Cause::NotUnderstood("rule", value.into()).at(text)));
            }
            OPENING_PROPERTY => record.settings.read_marked_clauses(value)?,
            SYMBOLS_PROPERTY => self.symbols.push(unescape(value)),
            "PB" | "PW" => record.players[seat_of(&name[1..]).index()] = Player::named(&unescape(value)),
            "RE" => {
                record.result = StatedResult::parse(if value == "0" { "draw" } else { value });
                let is_known = record.result.is_some() || ["", "?", "*"].contains(&value);
                record.warnings.extend((!is_known).then(|| Cause::NotUnderstood("result", value.into()).at(text)));
            }
            "GN" => record.notes.title = unescape(value),
            "DT" => record.notes.date = unescape(value),
            "EV" => record.notes.event = unescape(value),
            "PL" if record.moves.is_empty() => self.to_play = Some((seat_of(value), text)),
            // An empty value is a pass. It is harmless at the end, and elsewhere the next move fails as out of turn.
            "B" | "W" | "AB" | "AW" | "AE" if value.is_empty() => {}
            "B" | "W" => record.moves.push(parse_move(property)?),
            "AE" => return Err(Cause::Setup("some are taken off the board").at(text)),
            "AB" | "AW" if !record.moves.is_empty() => return Err(Cause::Setup("some come after a move").at(text)),
            "AB" | "AW" => add_stones(&mut self.stones, seat_of(&name[1..]), value, text)?,
            _ => self.leave_out(property),
        }
        Ok(())
    }

    /// Returns the number of the position after the property, or `None` if the variation cannot go on.
    fn read_variation(&mut self, property: &Property<'a>, from: usize) -> Option<usize> {
        let why = match (&*property.name, property.value.trim().is_empty()) {
            ("B" | "W", false) if let Ok(raw) = parse_move(property) => {
                self.record.notes.variations.push((from, raw));
                return Some(self.main_line_length() + self.record.notes.variations.len());
            }
            ("B" | "W", false) => "A move is two letters, such as hh",
            ("AB" | "AW" | "AE", false) => "A variation cannot add or remove stones",
            _ => {
                self.leave_out(property);
                return Some(from);
            }
        };
        self.record.warnings.push(Cause::Variation(property.text.into(), why.into()).at(property.text));
        None
    }

    fn leave_out(&mut self, Property { name, value, text }: &Property<'a>) {
        let is_harmless = IGNORED.iter().chain(&COMMENTS).chain(&["B", "W", ""]).any(|it| it == name);
        if !is_harmless && !value.trim().is_empty() {
            self.left_out.entry(name.clone()).or_insert(text);
        }
    }

    fn finish(self) -> Record<'a> {
        let Self { mut record, stones, to_play, symbols, left_out, .. } = self;
        record.players.iter_mut().zip(symbols).for_each(|(player, symbol)| player.symbol = symbol);
        record.is_by_colour = record.settings.have_colours();
        if !record.is_by_colour {
            record.settings.first = to_play.or(record.settings.first);
        }
        (record.setup, record.turn_after_setup) = (stones.len(), to_play.map(|(seat, _)| seat));
        record.moves.splice(..0, stones);
        if let Some(&first) = left_out.values().min_by_key(|text| text.as_ptr()) {
            let names = Vec::from_iter(left_out.into_keys().take(20)).join(", ");
            record.warnings.push(Cause::NotKept(format!("the SGF properties {names}")).at(first));
        }
        record
    }
}

fn parse_move<'a>(property: &Property<'a>) -> Result<RawMove<'a>, ParseError<'a>> {
    let (row, col) = parse_point(property.value.trim()).ok_or_else(|| ParseError::expected(POINT, property.text))?;
    Ok(RawMove { text: property.text, seat: Some(seat_of(&property.name)), row, col })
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
