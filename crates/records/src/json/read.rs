//! Interprets a JSON document as a `Record`.

use oxo_protocol::{EndReason, Notes, Status, VariationMove};
use oxo_rules::{Choice, Seat};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::source::Source;
use crate::clauses::VARIANTS_VERSION;
use crate::error::{Cause, ParseError};
use crate::record::{Player, RawMove, RawNotes, Record};
use crate::settings::{Settings, Size, Start, Vocabulary, choice_named, opening_rule_named, variant_named};
use crate::stated_result::StatedResult;

/// What other programs write as the `variant` or the `opening_rule` of a game that has none.
const PLAIN_NAMES: [&str; 7] = ["", "none", "plain", "free", "freestyle", "gomoku", "standard"];

/// The top-level object. Values stay raw where an error may need their span to name a line.
#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    moves: Vec<&'a RawValue>,
    size: Option<&'a RawValue>,
    k: Option<&'a RawValue>,
    players: Option<&'a RawValue>,
    turn: Option<&'a RawValue>,
    variant: Option<&'a RawValue>,
    rows: Option<&'a RawValue>,
    opening_rule: Option<&'a RawValue>,
    start: Option<&'a RawValue>,
    chosen: Option<&'a RawValue>,
    black: Option<&'a RawValue>,
    #[serde(default)]
    seats: Vec<Option<Holder<'a>>>,
    #[serde(default)]
    retired: Vec<&'a RawValue>,
    #[serde(default)]
    options: Options,
    times_ms: Option<&'a RawValue>,
    result: Option<Ending<'a>>,
    #[serde(default)]
    setup_stones: usize,
    notes: Option<&'a RawValue>,
    // A `state` message has its options and its result at the top level.
    #[serde(default)]
    exact: bool,
    #[serde(default)]
    early_draw: bool,
    status: Option<Status>,
    winner: Option<Seat>,
    reason: Option<&'a RawValue>,
    detail: Option<&'a RawValue>,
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
#[derive(Clone, Copy, Deserialize)]
struct Ending<'a> {
    winner: Option<Seat>,
    #[serde(borrow)]
    reason: Option<&'a RawValue>,
    #[serde(borrow)]
    detail: Option<&'a RawValue>,
}

/// An entry of `chosen`. The opening rule decides who chooses and when, so `seat` and `moves` are not needed.
#[derive(Deserialize)]
#[serde(untagged)]
enum ChoiceEntry {
    Name(String),
    Object { choice: String },
}

#[derive(Deserialize)]
struct MoveObject {
    seat: Option<Seat>,
    row: i64,
    col: i64,
}

pub(crate) fn read(text: &str, vocabulary: Vocabulary) -> Result<Record<'_>, ParseError<'_>> {
    let source = Source::new(text);
    let version =
        source.parse::<Versioned>()?.version.map(|raw| source.value(raw, "a version's number")).transpose()?;
    if let Some((version, span)) = version.filter(|&(version, _)| version > VARIANTS_VERSION) {
        return Err(Cause::Version(version).at(span));
    }
    let document: Document = source.parse()?;
    let moves = document.moves.iter().map(|raw| raw_move(&source, raw)).collect::<Result<Vec<_>, _>>()?;

    let listed = (!document.seats.is_empty()).then_some((document.seats.len() as i64, text));
    let implied = moves.iter().filter_map(|mark| Some((mark.seat?.index().max(1) as i64 + 1, mark.text))).max();
    let settings = Settings {
        is_marked: version.is_some_and(|(version, _)| version == VARIANTS_VERSION),
        size: source.number(document.size)?.map(|(columns, span)| (Size { columns, rows: None }, span)),
        k: source.number(document.k)?,
        players: listed.or(source.number(document.players)?).or(implied),
        first: document.turn.filter(|_| moves.is_empty()).map(|raw| source.seat(raw)).transpose()?,
        exact: document.exact || document.options.exact,
        early_draw: document.early_draw || document.options.early_draw,
        ..Settings::new(vocabulary)
    };
    let player = |seat: &Holder| Player { name: source.string(seat.name), symbol: source.string(seat.symbol) };
    let is_over = document.status == Some(Status::Finished) || document.winner.is_some();
    let Document { winner, reason, detail, .. } = document;
    let ending = document.result.or(is_over.then_some(Ending { winner, reason, detail }));
    let mut warnings = Vec::new();
    let reason = ending.and_then(|it| end_reason(&source, it.reason?, &mut warnings));
    let turn = document.turn.filter(|_| document.setup_stones > 0).map(|raw| source.seat(raw)).transpose()?;
    let notes = document.notes.map(|raw| notes(&source, raw, moves.len())).transpose()?.unwrap_or_default();
    let mut record = Record {
        settings,
        setup: document.setup_stones.min(moves.len()),
        turn_after_setup: turn.map(|(seat, _)| seat),
        notes,
        warnings,
        players: document.seats.iter().map(|seat| seat.as_ref().map(player).unwrap_or_default()).collect(),
        moves,
        retired: document.retired.iter().map(|raw| source.seat(raw)).collect::<Result<_, _>>()?,
        result: ending.map(|Ending { winner, .. }| StatedResult { winner, reason }),
        detail: source.string(ending.and_then(|it| it.detail)),
        times_ms: document.times_ms.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default(),
        ..Record::default()
    };
    if vocabulary == Vocabulary::Full {
        read_variant_fields(&source, &document, &mut record)?;
    }
    Ok(record)
}

/// Reads a reason as people type it, such as "No show". One that is not known gets a warning.
fn end_reason<'a>(source: &Source<'a>, raw: &RawValue, warnings: &mut Vec<ParseError<'a>>) -> Option<EndReason> {
    let (text, span) = (source.string(Some(raw)).to_lowercase(), source.original(raw));
    let name = Vec::from_iter(text.split([' ', '\t', '\u{A0}', '-']).filter(|word| !word.is_empty())).join("_");
    let reason = serde_json::from_value(name.into()).ok().filter(|&reason| reason != EndReason::Unknown);
    warnings.extend(reason.is_none().then(|| Cause::Unknown("reason", span.trim_matches('"').into()).at(span)));
    reason
}

fn notes<'a>(source: &Source<'a>, raw: &RawValue, moves: usize) -> Result<RawNotes<'a>, ParseError<'a>> {
    let text = source.original(raw);
    let expected = || ParseError::expected("notes, with each variation and comment at a position before it", text);
    let Notes { title, date, event, variations, comments, .. } = serde_json::from_str(text).map_err(|_| expected())?;
    let is_in_order = (moves + 1..).zip(&variations).all(|(number, it)| it.from < number);
    if !is_in_order || comments.iter().any(|it| it.at > moves + variations.len()) {
        return Err(expected());
    }
    let variation = |it: VariationMove| (it.from, RawMove { text, seat: None, row: it.row.into(), col: it.col.into() });
    let comments = comments.into_iter().map(|it| (it.at, it.text)).collect();
    Ok(RawNotes { title, date, event, variations: variations.into_iter().map(variation).collect(), comments })
}

/// Reads the fields that came with variants. Those that qualify another, such as `rows`, count only together with it.
fn read_variant_fields<'a>(
    source: &Source<'a>,
    document: &Document,
    record: &mut Record<'a>,
) -> Result<(), ParseError<'a>> {
    let settings = &mut record.settings;
    settings.variant = named(source, document.variant, "variant", variant_named)?;
    settings.opening_rule = named(source, document.opening_rule, "opening rule", opening_rule_named)?;
    // Another program's `start` may be a time.
    if let Some(raw) = document.start.filter(|raw| settings.is_marked || raw.get().starts_with('[')) {
        let (cells, span) = source.value::<Vec<_>>(raw, "a start such as [[7, 7], [8, 8]]")?;
        if !cells.is_empty() {
            // `turn` is the seat to move after the start, and so does not say who began.
            (settings.start, settings.first) = (Some((Start::Cells(cells), span)), None);
        }
    }
    settings.is_marked |= settings.opening_rule.is_some() || settings.start.is_some();
    if !settings.go_beyond_plain() {
        return Ok(());
    }
    settings.rows = source.number(document.rows)?.map(|(rows, _)| rows);
    if let Some(raw) = document.chosen {
        let span = source.original(raw);
        let list = serde_json::from_str::<Vec<&RawValue>>(raw.get());
        let list = list.map_err(|_| ParseError::expected("a list of choices", span))?;
        settings.chosen = list.into_iter().map(|raw| choice(source, raw)).collect::<Result<_, _>>()?;
    }
    // Another program's `black` may be a name.
    record.black = document.black.and_then(|raw| source.seat(raw).ok()).filter(|_| settings.have_colours());
    if settings.opening_rule.is_none() {
        settings.first = record.black.or(settings.first);
    }
    Ok(())
}

/// The variant or opening rule that a field names. `what` says which it is, for an error.
fn named<'a, T>(
    source: &Source<'a>,
    raw: Option<&RawValue>,
    what: &'static str,
    find: fn(&str) -> Option<T>,
) -> Result<Option<(T, &'a str)>, ParseError<'a>> {
    let Some(raw) = raw else { return Ok(None) };
    let (name, span) = source.value::<String>(raw, "a name in quotes")?;
    match find(&name) {
        Some(found) => Ok(Some((found, span))),
        None if PLAIN_NAMES.contains(&name.trim()) => Ok(None),
        None => Err(Cause::Unknown(what, span.trim_matches('"').into()).at(span)),
    }
}

fn choice<'a>(source: &Source<'a>, raw: &RawValue) -> Result<(Choice, &'a str), ParseError<'a>> {
    const CHOICE: &str = r#"a choice such as {"choice": "white"} or "white""#;
    let (ChoiceEntry::Name(name) | ChoiceEntry::Object { choice: name }, span) = source.value(raw, CHOICE)?;
    Ok((choice_named(&name).ok_or_else(|| ParseError::expected(CHOICE, span))?, span))
}

fn raw_move<'a>(source: &Source<'a>, raw: &RawValue) -> Result<RawMove<'a>, ParseError<'a>> {
    const MOVE: &str = r#"a move such as {"row": 7, "col": 7} or [7, 7]"#;
    if raw.get().starts_with('[') {
        source.value::<[i64; 2]>(raw, MOVE).map(|([row, col], text)| RawMove { text, seat: None, row, col })
    } else {
        source.value(raw, MOVE).map(|(MoveObject { seat, row, col }, text)| RawMove { text, seat, row, col })
    }
}
