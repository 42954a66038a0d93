//! Reads and writes games as files: oxo's JSON, SGF, Piskvork's formats, RenjuNet's XML, PlayOK's text and plain lists of
//! moves. It also draws a game as a picture, and exports a tournament's results as CSV. `docs/records.md` is the
//! reference.
//!
//! [`RecordFile`] decodes the bytes, detects the `syntax`, and finds each game. That syntax's parser builds a `Record` of
//! what the file says, `replay` validates it against the rules, and `state` builds the result, in the same way for all.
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
mod file;
mod format;
mod json;
mod move_list;
mod notes;
mod occupants;
mod picture;
mod player_lines;
mod playok;
mod psq;
mod rec;
mod record;
mod replay;
mod rif;
mod ruleset;
mod settings;
mod setup_stones;
mod sgf;
mod state;
mod stated_result;
mod syntax;
mod tags;
mod tournament_csv;
mod writable;

use oxo_protocol::State;

use error::Cause;
pub use error::{MAX_BYTES, ReadError, WriteError};
pub use file::{ReadGame, RecordFile};
pub use format::{Format, UnknownFormat};
pub use settings::Assumed;
#[doc(hidden)]
pub use tournament_csv::{Columns, games_csv_with, standings_csv_with};
pub use tournament_csv::{games_csv, standings_csv};

/// Parses the first game of a file in any supported format. The result is game 1 of a room whose id is `imported`.
/// [`RecordFile`] reads the other games too, and says what was left out of each.
pub fn read(bytes: &[u8], assumed: Assumed) -> Result<State, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(Cause::TooLarge.without_span().into_read_error("", 1));
    }
    RecordFile::open(bytes, assumed)?.first().map(|game| game.state)
}

/// Serializes a game as the text of a file. Only JSON can hold every game.
pub fn write(state: &State, format: Format) -> Result<String, WriteError> {
    let write = match format {
        Format::Json => return Ok(json::write(state)),
        Format::Svg => return Ok(picture::svg(state)),
        Format::Sgf => sgf::write,
        Format::Psq => psq::write,
        Format::Moves => move_list::write,
        Format::Pos => move_list::write_pos,
    };
    Ok(write(&*writable::for_text_format(state, format)?))
}
