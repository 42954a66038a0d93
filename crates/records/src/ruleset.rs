//! Builds a record's ruleset. Each setting comes from the file, or else from the user, or else from the defaults.

use oxo_rules::{BoardShape, Rules, RulesError, Ruleset, Setup, Variant};

use crate::error::{Cause, ParseError};
use crate::record::Record;
use crate::settings::{Assumed, Start};

pub(crate) const DEFAULT_SIZE: i64 = 15;

/// The ruleset without its starting position.
pub(crate) fn without_start<'a>(record: &Record<'a>, assumed: Assumed) -> Result<Ruleset, ParseError<'a>> {
    let (settings, shape) = (&record.settings, shape(record));
    let assumed = if matches!(shape, BoardShape::Fixed { .. }) { Assumed::default() } else { assumed };
    let mut setup = Setup::default();
    setup.size = settings.size.map(|(size, _)| size.columns).or(assumed.size.map(i64::from));
    setup.rows = settings.rows.or(settings.size.and_then(|(size, _)| size.rows));
    setup.k = settings.k.map(|(k, _)| k).or(assumed.k.map(i64::from));
    setup.players = settings.players.map(|(players, _)| players);
    (setup.exact, setup.early_draw) = (settings.exact, settings.early_draw);
    setup.variant = settings.variant().map(|variant| variant.name().into());
    setup.opening_rule = settings.opening_rule().map(|rule| rule.name().into());
    if shape == BoardShape::Square {
        complete_square(&mut setup, record)?;
    }
    let span = settings.variant.map(|(_, span)| span).or(settings.opening_rule.map(|(_, span)| span));
    setup.ruleset().map_err(|error| Cause::Ruleset(error).at(span))
}

/// Adds the record's starting position to `ruleset`.
pub(crate) fn with_start<'a>(ruleset: &Ruleset, record: &Record<'a>) -> Result<Ruleset, ParseError<'a>> {
    let Some((start, span)) = &record.settings.start else { return Ok(ruleset.clone()) };
    let mut setup = ruleset.setup();
    setup.start = match start {
        Start::Cells(cells) => cells.clone(),
        &Start::FirstMoves(count) => {
            let moves = record.moves.get(..count).ok_or(Cause::ShortStart(count, record.moves.len()).at(*span))?;
            moves.iter().map(|raw| [raw.row, raw.col]).collect()
        }
    };
    setup.ruleset().map_err(|error| Cause::Ruleset(error).at(*span))
}

/// The boards that the record's game can be played on.
pub(crate) fn shape(record: &Record) -> BoardShape {
    record.settings.variant().map_or(BoardShape::Square, Variant::board)
}

/// Fills in the defaults of gomoku programs, and checks the numbers so that an error names the line of the wrong one.
fn complete_square<'a>(setup: &mut Setup, record: &Record<'a>) -> Result<(), ParseError<'a>> {
    let settings = &record.settings;
    let size_span = settings.size.map(|(_, span)| span);
    let size = *setup.size.get_or_insert(record.inferred_size.unwrap_or(DEFAULT_SIZE));
    if let Some(rows) = setup.rows.filter(|&rows| rows != size) {
        return Err(Cause::NotSquare(size, rows).at(size_span));
    }
    let k = *setup.k.get_or_insert(Rules::gomoku_k(size));
    Rules::new(size, k, setup.players.unwrap_or(2)).map(drop).map_err(|error| {
        Cause::Rules(error).at(match error {
            RulesError::K(_) => settings.k.map(|(_, span)| span),
            RulesError::Players(_) => settings.players.map(|(_, span)| span),
            _ => size_span,
        })
    })
}
