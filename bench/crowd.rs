//! What games against `best` cost everyone else, and how long the bot makes its opponents wait.
//!
//! Start a server, and then: `cargo run --release --example crowd -- localhost:8080`

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_client::{Connection, Login, ServerUrl, Update};
use oxo_protocol::{Create, Join, Play, Request, State, Status};
use rand::seq::IteratorRandom;
use tokio::task::JoinSet;

const BOT_GAMES: usize = 200;
const PHASE: Duration = Duration::from_secs(10);
const PACE: Duration = Duration::from_millis(5);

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

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, p99, most] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{what}: {} moves, median {median:.2?}, p99 {p99:.2?}, slowest {most:.2?}", times.len());
}

fn creation(opponent: Option<&str>) -> Request {
    let mut create = Create::default();
    (create.size, create.k, create.opponent) = (Some(15), Some(5), opponent.map(String::from));
    Request::Create(Box::new(create))
}

fn any_move(state: &State) -> Result<Request> {
    let game = state.game().context("the state breaks the rules")?;
    let at = game.board().empty_cells().choose(&mut rand::rng()).context("the board is full")?;
    Ok(Request::Move(Play { room: state.room, seq: state.seq, row: at.row.into(), col: at.col.into() }))
}

/// Waits until the room has gone past `seen`, and it is this player's turn or the game is over.
async fn turn_after(connection: &mut Connection, seen: &State) -> Result<State> {
    loop {
        if let Update::Room { state, .. } = connection.next().await?
            && (state.room == seen.room && state.seq > seen.seq)
            && (state.is_your_turn() || state.status == Status::Finished)
        {
            return Ok(*state);
        }
    }
}

/// From each move's sending to the opponent's receipt.
async fn people(server: &ServerUrl) -> Result<Vec<Duration>> {
    let login = Login::guest("Person");
    let mut seats = [Connection::open(server.clone(), &login).await?, Connection::open(server.clone(), &login).await?];
    let (began, mut times) = (Instant::now(), Vec::new());
    while began.elapsed() < PHASE {
        let room = seats[0].ask_state(creation(None)).await?.room;
        let mut state = seats[1].ask_state(Request::Join(Join { room, symbol: None })).await?;
        while let Some(turn) = state.turn.map(|seat| seat.index()).filter(|_| began.elapsed() < PHASE) {
            let (request, sent) = (any_move(&state)?, Instant::now());
            seats[turn].send(request);
            state = turn_after(&mut seats[1 - turn], &state).await?;
            times.push(sent.elapsed());
            tokio::time::sleep(PACE).await;
        }
    }
    Ok(times)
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
