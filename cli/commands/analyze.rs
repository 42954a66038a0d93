//! `oxo analyze`: reviews a game with the engine, in this process.

use std::time::Duration;

use anyhow::{Context, Result};
use oxo_bot_client::Pool;
use oxo_host::{EngineAnalyst, REVIEW_MOVE_TIME};
use oxo_protocol::Review;
use serde_json::json;

use crate::flags::duration;
use crate::flags::game_source::GameSource;
use crate::flags::threads::Threads;
use crate::{output, progress};

/// Review a game: where a win was missed, where it was lost, and what was better
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: GameSource,
    /// The time for each move: seconds, or as in 500ms
    #[arg(long, value_name = "TIME", default_value = duration::format(REVIEW_MOVE_TIME))]
    #[arg(value_parser = duration::parse)]
    move_time: Duration,
    #[command(flatten)]
    threads: Threads,
    /// Print the game and the findings as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(Arguments { source, move_time, threads, json }: Arguments) -> Result<()> {
    let state = source.read().await?;
    let (position, moves) = (Review::of(&state).position()?, state.moves.len());
    let bar = progress::bar(moves as u64);
    let show_progress = |left: usize| bar.set_position(moves.saturating_sub(left) as u64);
    let review = EngineAnalyst(Pool::new(1)).review(position, move_time, threads.count(), show_progress);
    let findings = review.await.context("the engine could not judge the game")?;
    bar.finish_and_clear();

    let report = if json {
        let mut report = json!(state);
        report["findings"] = json!(findings);
        report.to_string()
    } else {
        oxo_terminal::review_report(&state, &findings)
    };
    Ok(output::print_line(report)?)
}
