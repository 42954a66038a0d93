//! Reads and writes oxo's own JSON format. The reader also accepts the protocol's `state` and `record` messages.

use oxo_protocol::{EndReason, State, Status, printable};
use oxo_rules::Seat;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use serde_json::value::RawValue;

use crate::error::{Cause, ParseError, offset};
use crate::record::{Player, RawMove, Record};
use crate::settings::Settings;
use crate::stated_result::StatedResult;

const VERSION: u32 = 1;

/// The top-level object. Values stay raw where an error may need their span to name a line.
#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    moves: Vec<&'a RawValue>,
    size: Option<&'a RawValue>,
    k: Option<&'a RawValue>,
    players: Option<&'a RawValue>,
    turn: Option<&'a RawValue>,
    #[serde(default)]
    seats: Vec<Option<Holder<'a>>>,
    #[serde(default)]
    retired: Vec<&'a RawValue>,
    #[serde(default)]
    options: Options,
    result: Option<Ending>,
    // A `state` message has its options and its result at the top level.
    #[serde(default)]
    exact: bool,
    #[serde(default)]
    early_draw: bool,
    status: Option<Status>,
    winner: Option<Seat>,
    reason: Option<EndReason>,
}

/// Only the version. It is read first, because a newer version may have other fields.
#[derive(Deserialize)]
struct Versioned<'a> {
    #[serde(borrow)]
    version: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    exact: bool,
    early_draw: bool,
}

/// An entry of `seats`.
#[derive(Deserialize)]
struct Holder<'a> {
    #[serde(borrow)]
    name: Option<&'a RawValue>,
    symbol: Option<&'a RawValue>,
}

/// The `result` object.
#[derive(Deserialize)]
struct Ending {
    winner: Option<Seat>,
    reason: Option<EndReason>,
}

#[derive(Deserialize)]
struct MoveObject {
    seat: Option<Seat>,
    row: i64,
    col: i64,
}

/// The text with a lower-case copy. The copy is what is parsed, which makes keys case-insensitive. The two have the
/// same offsets, so names and error spans are taken from the original.
struct Source<'a> {
    text: &'a str,
    lower: String,
}

impl<'a> Source<'a> {
    fn parse<'b, T: Deserialize<'b>>(&'b self) -> Result<T, ParseError<'a>> {
        serde_json::from_str(&self.lower).map_err(|error| {
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            let message = if error.is_eof() { "it seems to be cut short" } else { message };
            let line = self.text.lines().take(error.line()).last();
            Cause::Json(printable(&message.chars().take(120).collect::<String>())).at(line)
        })
    }

    /// The slice of the original text that corresponds to a value in the lower-case copy.
    fn original(&self, raw: &RawValue) -> &'a str {
        &self.text[offset(&self.lower, raw.get())..][..raw.get().len()]
    }

    /// Parses a raw value, and returns it with its span. `what` describes the expected value for an error.
    fn value<T: DeserializeOwned>(&self, raw: &RawValue, what: &'static str) -> Result<(T, &'a str), ParseError<'a>> {
        let span = self.original(raw);
        Ok((serde_json::from_str(raw.get()).map_err(|_| ParseError::expected(what, span))?, span))
    }

    fn number(&self, raw: Option<&RawValue>) -> Result<Option<(i64, &'a str)>, ParseError<'a>> {
        raw.map(|raw| self.value(raw, "a whole number")).transpose()
    }

    fn seat(&self, raw: &RawValue) -> Result<(Seat, &'a str), ParseError<'a>> {
        self.value(raw, "a seat's number")
    }

    fn string(&self, raw: Option<&RawValue>) -> String {
        raw.and_then(|raw| serde_json::from_str(self.original(raw)).ok()).unwrap_or_default()
    }

    fn raw_move(&self, raw: &RawValue) -> Result<RawMove<'a>, ParseError<'a>> {
        const MOVE: &str = r#"a move such as {"row": 7, "col": 7} or [7, 7]"#;
        if raw.get().starts_with('[') {
            self.value::<[i64; 2]>(raw, MOVE).map(|([row, col], text)| RawMove { text, seat: None, row, col })
        } else {
            self.value(raw, MOVE).map(|(MoveObject { seat, row, col }, text)| RawMove { text, seat, row, col })
        }
    }
}

/// The offset of the JSON object, if there is one. Pasted text may have a title or a Markdown fence before it.
pub(crate) fn find_start(text: &str) -> Option<usize> {
    let lines = text.lines().map(str::trim_start).filter(|line| !line.is_empty()).enumerate();
    let mut braces = lines.filter(|(_, line)| line.starts_with('{')).map(|(index, line)| (index, offset(text, line)));
    braces.find(|&(index, at)| index == 0 || text[at + 1..].trim_start().starts_with('"')).map(|(_, at)| at)
}

pub(crate) fn read(text: &str) -> Result<Record<'_>, ParseError<'_>> {
    let text = text[find_start(text).unwrap_or(0)..].trim_end().trim_end_matches('`');
    let source = Source { text, lower: text.to_ascii_lowercase() };
    if let Some(raw) = source.parse::<Versioned>()?.version
        && let (version, span) = source.value(raw, "a version's number")?
        && version > VERSION
    {
        return Err(Cause::Version(version).at(span));
    }
    let document: Document = source.parse()?;
    let moves = document.moves.iter().map(|raw| source.raw_move(raw)).collect::<Result<Vec<_>, _>>()?;

    let listed = (!document.seats.is_empty()).then_some((document.seats.len() as i64, text));
    let implied = moves.iter().filter_map(|mark| Some((mark.seat?.index().max(1) as i64 + 1, mark.text))).max();
    let settings = Settings {
        size: source.number(document.size)?,
        k: source.number(document.k)?,
        players: listed.or(source.number(document.players)?).or(implied),
        first: document.turn.filter(|_| moves.is_empty()).map(|raw| source.seat(raw)).transpose()?,
        exact: document.exact || document.options.exact,
        early_draw: document.early_draw || document.options.early_draw,
    };
    let player = |seat: &Holder| Player { name: source.string(seat.name), symbol: source.string(seat.symbol) };
    let is_over = document.status == Some(Status::Finished) || document.winner.is_some();
    let ending = document.result.or(is_over.then_some(Ending { winner: document.winner, reason: document.reason }));
    Ok(Record {
        settings,
        players: document.seats.iter().map(|seat| seat.as_ref().map(player).unwrap_or_default()).collect(),
        moves,
        retired: document.retired.iter().map(|raw| source.seat(raw)).collect::<Result<_, _>>()?,
        result: ending.map(|Ending { winner, reason }| StatedResult { winner, reason }),
        ..Record::default()
    })
}

/// The JSON is formatted by hand, because serde's pretty printer would spread each seat and move over several lines.
pub(crate) fn write(state: &State) -> String {
    let seats = state.seats.iter().map(|seat| match seat {
        Some(seat) => format!(r#"{{"name": {}, "symbol": {}}}"#, json!(seat.who.name), json!(seat.symbol)),
        None => "null".into(),
    });
    let moves =
        state.moves.iter().map(|m| format!(r#"{{"seat": {}, "row": {}, "col": {}}}"#, m.seat.index(), m.row, m.col));
    let result = match state.status {
        Status::Finished => format!(r#"{{"winner": {}, "reason": {}}}"#, json!(state.winner), json!(state.reason)),
        _ => "null".into(),
    };
    let fields = [
        ("version", Some(VERSION.to_string())),
        ("size", Some(state.size.to_string())),
        ("k", Some(state.k.to_string())),
        ("options", Some(format!(r#"{{"exact": {}, "early_draw": {}}}"#, state.exact, state.early_draw))),
        ("seats", Some(array(seats))),
        ("moves", Some(array(moves))),
        ("retired", (!state.retired.is_empty()).then(|| json!(state.retired).to_string())),
        ("turn", state.turn.map(|seat| seat.index().to_string())),
        ("result", Some(result)),
    ];
    let lines: Vec<_> =
        fields.into_iter().filter_map(|(key, value)| Some(format!("  \"{key}\": {}", value?))).collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

fn array(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { "[]".into() } else { format!("[\n    {}\n  ]", items.join(",\n    ")) }
}
