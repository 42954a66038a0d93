//! `oxo export`: prints a game in one of the record formats.

use anyhow::Result;
use oxo_records::Format;

use crate::flags::game_source::GameSource;
use crate::output;

/// Print a game as a record, or a record in another format
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: GameSource,
    /// json (any game), sgf or moves (any game for two), or psq (Gomoku and Renju)
    #[arg(long, default_value_t = Format::Json)]
    format: Format,
}

pub(super) async fn run(Arguments { source, format }: Arguments) -> Result<()> {
    Ok(output::print(oxo_records::write(&source.read().await?, format)?)?)
}
