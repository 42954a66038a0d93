//! `oxo analyze`

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};
use oxo_bot_client::Pool;
use oxo_protocol::Review;
use serde_json::json;

use crate::analyst::{Analyst, MOVE_TIME};
use crate::progress;
use crate::source::Source;

/// Review a game: where a win was missed, where it was lost, and what was better
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Milliseconds for each move
    #[arg(long, value_name = "MS", default_value_t = MOVE_TIME.as_millis() as u32)]
    time: u32,
    /// Print the game and the findings as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) async fn run(Arguments { source, time, json }: Arguments) -> Result<()> {
    let state = source.read().await?;
    let (game, moves) = (Review::of(&state).game()?, state.moves.len());
    let bar = progress::bar(moves as u64);
    let show = |left: usize| bar.set_position(moves.saturating_sub(left) as u64);
    let review = Analyst(Pool::new(1)).review(game, Duration::from_millis(time.into()), show);
    let findings = review.await.context("the engine could not judge the game")?;
    bar.finish_and_clear();

    let report = if json {
        let seats: Vec<_> =
            state.seats.iter().flatten().map(|it| json!({"name": it.who.name, "symbol": it.symbol})).collect();
        let report = json!({
            "size": state.size, "k": state.k, "exact": state.exact, "seats": seats, "moves": state.moves,
            "status": state.status, "winner": state.winner, "reason": state.reason, "findings": findings,
        });
        report.to_string()
    } else {
        oxo_terminal::report(&state, &findings)
    };
    Ok(writeln!(std::io::stdout(), "{report}")?)
}
