//! `oxo analyze`: reviews a game with the engine, in this process, and finds the best lines if it is unfinished.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, Result};
use oxo_bot_client::Pool;
use oxo_host::{EngineAnalyst, ReviewEffort};
use oxo_protocol::limits::ANALYSIS_LINES;
use oxo_protocol::{Review, Status};
use serde_json::json;

use crate::flags::duration;
use crate::flags::game_source::GameSource;
use crate::flags::threads::Threads;
use crate::{output, progress};

/// The time for each move of a review on several threads, unless the user gives one.
const THREADED_MOVE_TIME: Duration = Duration::from_millis(200);

/// Review a game: where it turned, and what was better. For an unfinished one, also show the best lines
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: GameSource,
    /// The time to review each move: seconds, or as in 500ms [default: a fixed search, which is the same in every run]
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    move_time: Option<Duration>,
    /// How many of the best lines to show
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=i64::from(ANALYSIS_LINES)))]
    lines: u8,
    /// The time to search for them
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = duration::parse)]
    time: Duration,
    #[command(flatten)]
    threads: Threads,
    /// Print the game, the findings, the chances and the lines as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(Arguments { source, move_time, lines, time, threads, json }: Arguments) -> Result<()> {
    let (state, threads) = (source.read().await?, threads.count());
    let (position, moves, analyst) = (Review::of(&state).position()?, state.moves.len(), EngineAnalyst(Pool::new(1)));
    let move_time = move_time.or((threads.get() > 1).then_some(THREADED_MOVE_TIME));
    let effort = move_time.map_or(ReviewEffort::Repeatable, |time| ReviewEffort::Timed(time, threads));
    let bar = progress::bar(moves as u64);
    let show_progress = |left: usize| bar.set_position(moves.saturating_sub(left) as u64);
    let reviewed = analyst.clone().review(position, effort, show_progress).await;
    let reviewed = reviewed.context("the engine could not judge the game")?;
    bar.finish_and_clear();

    let mut analysis = None;
    if let Some(position) = state.position().filter(|_| state.status != Status::Finished) {
        let count = NonZeroUsize::new(lines.into()).expect("the parser allows no less than 1");
        let search = analyst.search(position, count, time, threads, |_| {});
        analysis = Some(search.await.context("the engine could not judge the position")?);
    }
    let report = if json {
        let mut report = json!(state);
        (report["findings"], report["chances"]) = (json!(reviewed.findings), json!(reviewed.chances));
        report["lines"] = json!(analysis.unwrap_or_default().lines);
        report.to_string()
    } else {
        let lines = analysis.iter().flat_map(|analysis| oxo_terminal::best_lines(&state, analysis));
        Vec::from_iter([oxo_terminal::review_report(&state, &reviewed.findings)].into_iter().chain(lines)).join("\n")
    };
    Ok(output::print_line(report)?)
}
