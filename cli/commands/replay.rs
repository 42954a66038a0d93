//! `oxo replay`

use anyhow::Result;

use crate::flags::game_source::Source;
use crate::terminal;

/// Open a record or a game in the replay
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Lines instead of a full screen. Also chosen when the output is no terminal
    #[arg(long)]
    plain: bool,
}

pub(super) async fn run(Arguments { source, plain }: Arguments) -> Result<()> {
    let record = source.read().await?;
    let (mut options, offline) = terminal::surroundings()?;
    options.record = Some(record);
    terminal::open_client(options, offline, plain).await
}
