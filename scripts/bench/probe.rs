//! A latency probe: two players who move at a steady pace, to show how other load on the server slows a move.
//! `one_guest` and `stored_games` share it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_client::{Connection, Login, ServerUrl, Update};
use oxo_protocol::{Create, Join, Play, Request, State, Status};
use rand::seq::IteratorRandom;

/// How long each measurement lasts.
pub(crate) const PHASE_DURATION: Duration = Duration::from_secs(10);
const MOVE_INTERVAL: Duration = Duration::from_millis(5);

/// Prints the median, the 99th percentile and the maximum of `times`.
pub(crate) fn print_latencies(label: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, p99, max] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{label}: {} moves, median {median:.2?}, p99 {p99:.2?}, slowest {max:.2?}", times.len());
}

/// Builds the request for a game of five in a row on 15×15, against the level `opponent` if one is given.
pub(crate) fn create_request(opponent: Option<&str>) -> Request {
    let mut create = Create::default();
    (create.size, create.k, create.opponent) = (Some(15), Some(5), opponent.map(String::from));
    Request::Create(Box::new(create))
}

pub(crate) fn random_move(state: &State) -> Result<Request> {
    let game = state.game().context("the state breaks the rules")?;
    let at = game.board().empty_cells().choose(&mut rand::rng()).context("the board is full")?;
    Ok(Request::Move(Play::new(state.room, state.seq, at.row.into(), at.col.into())))
}

/// Waits for a state newer than `seen` in which it is this player's turn or the game is over.
pub(crate) async fn wait_for_turn(connection: &mut Connection, seen: &State) -> Result<State> {
    loop {
        if let Update::Room { state, .. } = connection.next().await?
            && (state.room == seen.room && state.seq > seen.seq)
            && (state.is_your_turn() || state.status == Status::Finished)
        {
            return Ok(*state);
        }
    }
}

/// Plays random games for [`PHASE_DURATION`], and returns the time from sending each move until the opponent received
/// it.
pub(crate) async fn time_moves(server: &ServerUrl) -> Result<Vec<Duration>> {
    let login = Login::guest("Person");
    let mut players =
        [Connection::open(server.clone(), &login).await?, Connection::open(server.clone(), &login).await?];
    let (started, mut times) = (Instant::now(), Vec::new());
    while started.elapsed() < PHASE_DURATION {
        let room = players[0].ask_state(create_request(None)).await?.room;
        let mut state = players[1].ask_state(Request::Join(Join::new(room, None))).await?;
        while let Some(turn) = state.turn.map(|seat| seat.index()).filter(|_| started.elapsed() < PHASE_DURATION) {
            let (request, sent) = (random_move(&state)?, Instant::now());
            players[turn].send(request);
            state = wait_for_turn(&mut players[1 - turn], &state).await?;
            times.push(sent.elapsed());
            tokio::time::sleep(MOVE_INTERVAL).await;
        }
    }
    Ok(times)
}
