//! Reads and writes games as files: oxo's JSON, SGF, Piskvork's `.psq` and plain lists of moves. It also exports a
//! tournament's results as CSV. `docs/records.md` is the reference.
//!
//! [`read`] decodes the bytes and detects the format. That format's parser builds a `Record` of what the file says,
//! `replay` validates it against the rules, and `state` builds the result, in the same way for every format.
//!
//! This crate does no I/O, and depends on `oxo-rules` and `oxo-protocol`. The server's HTTP API and the command line
//! call it.
//!
//! ```
//! use oxo_records::{Assumed, Format};
//!
//! let state = oxo_records::read(b"1. H8 I9", Assumed::default())?;
//! assert_eq!(oxo_records::write(&state, Format::Moves)?, "h8 i9\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clauses;
mod colours;
mod decode;
mod error;
mod format;
mod json;
mod move_list;
mod occupants;
mod psq;
mod record;
mod replay;
mod ruleset;
mod settings;
mod sgf;
mod state;
mod stated_result;
mod tournament_csv;
mod writable;

use oxo_protocol::State;

use error::{Cause, ParseError};
pub use error::{MAX_BYTES, ReadError, WriteError};
pub use format::{Format, UnknownFormat};
use record::Record;
pub use settings::Assumed;
use settings::Vocabulary;
#[doc(hidden)]
pub use tournament_csv::{Columns, games_csv_with, standings_csv_with};
pub use tournament_csv::{games_csv, standings_csv};

/// Parses a file in any supported format. The result is game 1 of a room whose id is `imported`.
pub fn read(bytes: &[u8], assumed: Assumed) -> Result<State, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(Cause::TooLarge.without_span().into_read_error(""));
    }
    let text = decode::text(bytes);
    read_text(&text, assumed).map_err(|error| error.into_read_error(&text))
}

/// Serializes a game as the text of a file. Only JSON can hold every game.
pub fn write(state: &State, format: Format) -> Result<String, WriteError> {
    let write = match format {
        Format::Json => return Ok(json::write(state)),
        Format::Sgf => sgf::write,
        Format::Psq => psq::write,
        Format::Moves => move_list::write,
    };
    Ok(write(&*writable::for_text_format(state, format)?))
}

/// Reads the game by the variant that the file names, or else as plain K in a row.
///
/// Gomoku programs save games as Renju that break its rules, as when Black loses by a forbidden move. Such a file is
/// read as plain too.
fn read_text(text: &str, assumed: Assumed) -> Result<State, ParseError<'_>> {
    let parse = match detect_format(text) {
        Format::Json => json::read,
        Format::Sgf => sgf::read,
        Format::Psq => psq::read,
        Format::Moves => move_list::read,
    };
    let record = parse(text, Vocabulary::Full)?;
    if record.settings.go_beyond_plain() {
        let may_be_plain = record.settings.may_be_plain() && record.settings.chosen.is_empty();
        let state = validate(record, assumed);
        if state.is_ok() || !may_be_plain {
            return state;
        }
    }
    validate(parse(text, Vocabulary::Plain)?, assumed)
}

fn validate(mut record: Record<'_>, assumed: Assumed) -> Result<State, ParseError<'_>> {
    let (ruleset, position) = replay::replay(&mut record, assumed)?;
    Ok(state::build(record, &ruleset, &position))
}

/// Picks the format whose opening marker comes first, because a later name or comment may contain another format's
/// marker. A file with no marker is a list of moves.
fn detect_format(text: &str) -> Format {
    let starts = [
        (json::find_start(text), Format::Json),
        (sgf::find_start(text), Format::Sgf),
        (psq::find_start(text), Format::Psq),
    ];
    let found = starts.into_iter().filter_map(|(start, format)| Some((start?, format)));
    found.min_by_key(|&(start, _)| start).map_or(Format::Moves, |(_, format)| format)
}
