//! `oxo replay`: opens the terminal client on a game's replay.

use anyhow::Result;

use crate::flags::game_source::GameSource;
use crate::terminal_client;

/// Open a record or a game in the replay
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: GameSource,
    /// Lines instead of a full screen. Also chosen when the output is no terminal
    #[arg(long)]
    plain: bool,
}

pub(super) async fn run(Arguments { source, plain }: Arguments) -> Result<()> {
    let record = source.read().await?;
    let (mut options, offline) = terminal_client::prepare()?;
    options.record = Some(record);
    terminal_client::run_client(options, offline, plain).await
}
