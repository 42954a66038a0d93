//! `oxo analyze`

use std::time::Duration;

use anyhow::{Context, Result};
use oxo_bot_client::Pool;
use oxo_host::{Analyst, MOVE_TIME};
use oxo_protocol::Review;
use serde_json::json;

use crate::flags::duration;
use crate::flags::game_source::Source;
use crate::{output, progress};

/// Review a game: where a win was missed, where it was lost, and what was better
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The time for each move: seconds, or as in 500ms
    #[arg(long, value_name = "TIME", default_value = duration::show(MOVE_TIME), value_parser = duration::parse)]
    move_time: Duration,
    /// Print the game and the findings as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(Arguments { source, move_time, json }: Arguments) -> Result<()> {
    let state = source.read().await?;
    let (game, moves) = (Review::of(&state).game()?, state.moves.len());
    let bar = progress::bar(moves as u64);
    let show = |left: usize| bar.set_position(moves.saturating_sub(left) as u64);
    let review = Analyst(Pool::new(1)).review(game, move_time, show);
    let findings = review.await.context("the engine could not judge the game")?;
    bar.finish_and_clear();

    let report = if json {
        let mut report = json!(state);
        report["findings"] = json!(findings);
        report.to_string()
    } else {
        oxo_terminal::report(&state, &findings)
    };
    Ok(output::line(report)?)
}
