//! Reads RenjuNet's XML database, whose files end in `.rif`. A game refers by id to its players, its tournament and its
//! rule, which may come before or after it.

use std::collections::HashMap;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Cause, ParseError, offset};
use crate::move_list::{MOVE, parse_moves};
use crate::record::Record;
use crate::settings::Vocabulary;
use crate::tags::{Part, Tags};

/// The `category` of the rules that are Gomoku's, and not Renju's.
const GOMOKU_CATEGORY: &str = "2";

type Attributes = HashMap<String, String>;

struct Game {
    attributes: Attributes,
    /// Where the text of its `move` element is.
    moves: Range<usize>,
    info: String,
}

pub(crate) fn find_start(text: &str) -> Option<usize> {
    let start = text.trim_start();
    let is_xml = |word: &&str| start.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    ["<?xml", "<database", "<game", "<!doctype database"].iter().any(is_xml).then(|| offset(text, start))
}

pub(crate) fn split(text: &str) -> Result<Vec<Part>, ParseError<'_>> {
    let (mut reader, mut games, mut known) = (Reader::from_str(text), Vec::new(), HashMap::new());
    let line_at = |at: u64| text[..text.floor_char_boundary(at as usize)].lines().last();
    let mut open_elements = 0_usize;
    loop {
        let event = reader.read_event().map_err(|error| Cause::xml(error).at(line_at(reader.error_position() + 1)))?;
        let at = reader.buffer_position();
        let (element, has_content) = match &event {
            Event::Start(element) => (element, true),
            Event::Empty(element) => (element, false),
            Event::End(_) => {
                open_elements = open_elements.saturating_sub(1);
                continue;
            }
            Event::Eof if open_elements > 0 => return Err(Cause::Unclosed("an element").at(line_at(at))),
            Event::Eof => break,
            _ => continue,
        };
        let name = name_of(element.name().as_ref());
        if let (Some(game), "move" | "info", true) = (games.last_mut(), name.as_str(), has_content) {
            let span = reader.read_to_end(element.name()).map_err(|error| Cause::xml(error).at(line_at(at)))?;
            add_content(game, &name, text, span.start as usize..span.end as usize);
            continue;
        }
        open_elements += usize::from(has_content);
        let attributes = attributes_of(element).map_err(|error| error.at(line_at(at)))?;
        if name == "game" {
            games.push(Game { attributes, moves: at as usize..at as usize, info: String::new() });
        } else if let Some(id) = attributes.get("id") {
            known.insert((name, id.clone()), attributes);
        }
    }
    if games.is_empty() {
        return Err(Cause::NoGames.without_span());
    }
    Ok(games.into_iter().map(|game| Part { tags: Some(Box::new(tags_of(&game, &known))), range: game.moves }).collect())
}

fn add_content(game: &mut Game, element: &str, text: &str, range: Range<usize>) {
    if element == "move" {
        game.moves = range;
    } else {
        let content = text[range].trim();
        let literal = content.strip_prefix("<![CDATA[").and_then(|it| it.strip_suffix("]]>"));
        game.info = literal.map_or_else(|| unescaped(content), String::from);
    }
}

fn name_of(name: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(name.as_ref()).to_ascii_lowercase()
}

/// An ampersand that starts no entity is kept as it is.
fn unescaped(text: &str) -> String {
    unescape(text).unwrap_or(text.into()).trim().into()
}

fn attributes_of(element: &BytesStart<'_>) -> Result<Attributes, Cause> {
    // The check for repeated attributes is off, because its cost grows with the square of their number.
    let mut attributes = element.attributes();
    let pairs = attributes.with_checks(false).map(|it| it.map(|it| (name_of(it.key.as_ref()), unescaped(&it.value))));
    pairs.collect::<Result<_, _>>().map_err(Cause::xml)
}

fn tags_of(game: &Game, known: &HashMap<(String, String), Attributes>) -> Tags {
    let field = |of: Option<&Attributes>, name: &str| {
        // Many games may refer to one long text, and each gets a copy.
        of.and_then(|it| it.get(name)).map(|text| text.chars().take(200).collect::<String>()).unwrap_or_default()
    };
    let referred =
        |element: &str, attribute: &str| known.get(&(element.into(), game.attributes.get(attribute)?.clone()));
    let (tournament, rule) = (referred("tournament", "tournament"), referred("rule", "rule"));
    let name = |colour| ["name", "surname"].map(|part| field(referred("player", colour), part)).join(" ");
    let result = match game.attributes.get("bresult").map(String::as_str) {
        Some("1") => "1-0",
        Some("0") => "0-1",
        Some("0.5") => "draw",
        _ => "",
    };
    let is_gomoku = field(rule, "category") == GOMOKU_CATEGORY || field(rule, "name").to_lowercase().contains("gomoku");
    Tags {
        names: ["black", "white"].map(name),
        result: result.into(),
        date: field(tournament, "start"),
        event: field(tournament, "name"),
        comment: game.info.clone(),
        is_renju: !is_gomoku,
    }
}

/// `text` is the content of a game's `move` element.
pub(crate) fn read<'a>(
    text: &'a str,
    tags: Option<&Tags>,
    vocabulary: Vocabulary,
) -> Result<Record<'a>, ParseError<'a>> {
    let mut record = Record::by_colour(vocabulary);
    for word in text.split_whitespace() {
        record.moves.extend(parse_moves(word).ok_or_else(|| ParseError::expected(MOVE, word))?);
    }
    tags.inspect(|tags| tags.apply_to(&mut record, &text[..0]));
    Ok(record)
}
