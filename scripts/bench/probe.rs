//! Two people who play at a steady pace, to show what other work on the server costs a move.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_client::{Connection, Login, ServerUrl, Update};
use oxo_protocol::{Create, Join, Play, Request, State, Status};
use rand::seq::IteratorRandom;

pub(crate) const PHASE: Duration = Duration::from_secs(10);
const PACE: Duration = Duration::from_millis(5);

pub(crate) fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, p99, most] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{what}: {} moves, median {median:.2?}, p99 {p99:.2?}, slowest {most:.2?}", times.len());
}

pub(crate) fn creation(opponent: Option<&str>) -> Request {
    let mut create = Create::default();
    (create.size, create.k, create.opponent) = (Some(15), Some(5), opponent.map(String::from));
    Request::Create(Box::new(create))
}

pub(crate) fn any_move(state: &State) -> Result<Request> {
    let game = state.game().context("the state breaks the rules")?;
    let at = game.board().empty_cells().choose(&mut rand::rng()).context("the board is full")?;
    Ok(Request::Move(Play::new(state.room, state.seq, at.row.into(), at.col.into())))
}

/// Waits until the room has gone past `seen`, and it is this player's turn or the game is over.
pub(crate) async fn turn_after(connection: &mut Connection, seen: &State) -> Result<State> {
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
pub(crate) async fn people(server: &ServerUrl) -> Result<Vec<Duration>> {
    let login = Login::guest("Person");
    let mut seats = [Connection::open(server.clone(), &login).await?, Connection::open(server.clone(), &login).await?];
    let (began, mut times) = (Instant::now(), Vec::new());
    while began.elapsed() < PHASE {
        let room = seats[0].ask_state(creation(None)).await?.room;
        let mut state = seats[1].ask_state(Request::Join(Join::new(room, None))).await?;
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
