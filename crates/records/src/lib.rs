//! Reads and writes games as files: oxo's JSON, SGF, Piskvork's `.psq` and plain lists of moves. It also exports a
//! tournament's results as CSV. `docs/records.md` is the reference.
//!
//! [`read`] decodes the bytes and detects the format. That format's parser builds a `Record` of what the file says, and
//! `replay` validates it against the rules, in the same way for every format.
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
mod settings;
mod sgf;
mod stated_result;
mod tournament_csv;

use oxo_protocol::State;

use error::Cause;
pub use error::{MAX_BYTES, ReadError, WriteError};
pub use format::{Format, UnknownFormat};
pub use settings::Assumed;
pub use tournament_csv::{games_csv, standings_csv};

/// Parses a file in any supported format. The result is game 1 of a room whose id is `imported`.
pub fn read(bytes: &[u8], assumed: Assumed) -> Result<State, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(Cause::TooLarge.without_span().into_read_error(""));
    }
    let text = decode::text(bytes);
    let record = match detect_format(&text) {
        Format::Json => json::read(&text),
        Format::Sgf => sgf::read(&text),
        Format::Psq => psq::read(&text),
        Format::Moves => move_list::read(&text),
    };
    record.and_then(|record| replay::replay(record, assumed)).map_err(|error| error.into_read_error(&text))
}

/// Serializes a game as the text of a file. Only JSON can hold more than two players.
pub fn write(state: &State, format: Format) -> Result<String, WriteError> {
    match format {
        Format::Json => Ok(json::write(state)),
        _ if state.seats.len() != 2 => Err(WriteError::Players(format, state.seats.len())),
        Format::Sgf => Ok(sgf::write(state)),
        Format::Psq => Ok(psq::write(state)),
        Format::Moves => Ok(move_list::write(state)),
    }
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
