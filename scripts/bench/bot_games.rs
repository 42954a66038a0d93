//! Measures how much many games against the level `best` slow other players' moves, and how long the bot takes to
//! answer.
//!
//! Start a server, and then run `cargo run --release --example bot_games -- localhost:8080`.

mod probe;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_client::{Connection, Login, ServerUrl};
use tokio::task::JoinSet;

use probe::{PHASE_DURATION, create_request, print_latencies, random_move, time_moves, wait_for_turn};

const BOT_GAMES: usize = 200;

/// The probe runs on the main thread and the games against the bot on a worker, so that generating the load does not
/// delay the measurement.
#[tokio::main(worker_threads = 1)]
async fn main() -> Result<()> {
    let server: ServerUrl = std::env::args().nth(1).context("name a server of your own")?.parse()?;
    print_latencies("people, alone", time_moves(&server).await?);
    let bots: JoinSet<_> = (0..BOT_GAMES).map(|_| play_against_best(server.clone())).collect();
    print_latencies("people, beside the bots' games", time_moves(&server).await?);
    print_latencies("the bot's answers", bots.join_all().await.into_iter().collect::<Result<Vec<_>>>()?.concat());
    Ok(())
}

/// Plays random moves against `best`, and returns the time from sending each one until the bot's answer arrived.
async fn play_against_best(server: ServerUrl) -> Result<Vec<Duration>> {
    let mut connection = Connection::open(server, &Login::guest("Challenger")).await?;
    let (started, mut times) = (Instant::now(), Vec::new());
    while started.elapsed() < PHASE_DURATION {
        let mut state = connection.ask_state(create_request(Some("best"))).await?;
        while state.is_your_turn() && started.elapsed() < PHASE_DURATION {
            let (request, sent) = (random_move(&state)?, Instant::now());
            connection.send(request);
            state = wait_for_turn(&mut connection, &state).await?;
            times.push(sent.elapsed());
        }
    }
    Ok(times)
}
