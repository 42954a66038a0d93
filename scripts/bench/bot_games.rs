//! What games against `best` cost everyone else, and how long the bot makes its opponents wait.
//!
//! Start a server, and then: `cargo run --release --example bot_games -- localhost:8080`

mod probe;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_client::{Connection, Login, ServerUrl};
use tokio::task::JoinSet;

use probe::{PHASE, any_move, creation, people, report, turn_after};

const BOT_GAMES: usize = 200;

/// The people play on the main thread, and the other games on a worker, so that the load does not hold up the watch.
#[tokio::main(worker_threads = 1)]
async fn main() -> Result<()> {
    let server: ServerUrl = std::env::args().nth(1).context("name a server of your own")?.parse()?;
    report("people, alone", people(&server).await?);
    let bots: JoinSet<_> = (0..BOT_GAMES).map(|_| against_best(server.clone())).collect();
    report("people, beside the bots' games", people(&server).await?);
    report("the bot's answers", bots.join_all().await.into_iter().collect::<Result<Vec<_>>>()?.concat());
    Ok(())
}

/// From each move's sending to the bot's answer.
async fn against_best(server: ServerUrl) -> Result<Vec<Duration>> {
    let mut connection = Connection::open(server, &Login::guest("Challenger")).await?;
    let (began, mut times) = (Instant::now(), Vec::new());
    while began.elapsed() < PHASE {
        let mut state = connection.ask_state(creation(Some("best"))).await?;
        while state.is_your_turn() && began.elapsed() < PHASE {
            let (request, sent) = (any_move(&state)?, Instant::now());
            connection.send(request);
            state = turn_after(&mut connection, &state).await?;
            times.push(sent.elapsed());
        }
    }
    Ok(times)
}
