//! Games as files: oxo's JSON, SGF, Piskvork's `.psq` and plain lists of moves. `docs/records.md` is the reference.
//!
//! Each format's reader gathers what a file says into a `Record`, and `replay` alone holds that against the rules.
//! A tournament's results as CSV are here too.
//!
//! No I/O, no async. Of oxo's crates this one imports only `rules` and `protocol`.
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

/// The game in a file of any format, as game 1 of a room called `imported`.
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

/// The game as the text of a file.
pub fn write(state: &State, format: Format) -> Result<String, WriteError> {
    match format {
        Format::Json => Ok(json::write(state)),
        _ if state.seats.len() != 2 => Err(WriteError::Players(format, state.seats.len())),
        Format::Sgf => Ok(sgf::write(state)),
        Format::Psq => Ok(psq::write(state)),
        Format::Moves => Ok(move_list::write(state)),
    }
}

/// The first mark decides, because a name or a comment after it can hold another format's.
fn detect_format(text: &str) -> Format {
    let starts = [
        (json::find_start(text), Format::Json),
        (sgf::find_start(text), Format::Sgf),
        (psq::find_start(text), Format::Psq),
    ];
    let found = starts.into_iter().filter_map(|(start, format)| Some((start?, format)));
    found.min_by_key(|&(start, _)| start).map_or(Format::Moves, |(_, format)| format)
}
