//! Measures how much one guest, doing its worst within the default limits, slows everybody else down.
//!
//! Run `cargo run --release --example one_guest -- target/release/oxo [LOAD]...`. Each load gets a server of its own,
//! on which other players' requests are timed first alone and then beside it.

mod greedy_guest;
#[expect(dead_code, reason = "it is shared with another benchmark")]
mod probe;
mod sign_in_flood;

use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use oxo_client::{Connection, Login, ServerUrl};
use oxo_protocol::{AtSeq, Follow, Request};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::oneshot;

use greedy_guest::LOADS;
use probe::{create_request, random_move, time_moves, wait_for_turn};

const COLUMNS: [&str; 6] = ["move, median", "move, p99", "lobby", "`easy`", "hint", "`best`"];

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (binary, chosen) = (arguments.next().context("name the oxo binary")?, Vec::from_iter(arguments));
    ensure!(chosen.iter().all(|name| LOADS.contains(&name.as_str())), "the loads are {LOADS:?}");
    println!("Milliseconds alone and beside the load\n| Load | {} |", COLUMNS.join(" | "));
    for load in LOADS.into_iter().filter(|load| chosen.is_empty() || chosen.iter().any(|name| name == load)) {
        let cells = compare(&binary, load).await?.map(|times| times.map(|time| time.as_secs_f64() * 1000.0));
        let cells = cells.map(|[alone, beside]| format!("{alone:.2} → {beside:.2} ({:.1}×)", beside / alone));
        println!("| {load} | {} |", cells.join(" | "));
    }
    Ok(())
}

/// For each column, its time alone and beside `load`.
async fn compare(binary: &str, load: &'static str) -> Result<[[Duration; 2]; COLUMNS.len()]> {
    let folder = tempfile::tempdir()?;
    let mut command = tokio::process::Command::new(binary);
    command.args(["serve", "--listen", "127.0.0.1:0", "--log", "error", "--db"]).arg(folder.path().join("oxo.db"));
    let mut server = command.stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
    let line = BufReader::new(server.stdout.take().context("it has no output")?).lines().next_line().await?;
    let address = line.as_deref().and_then(|it| it.strip_prefix("listening on http://")).context("it did not start")?;
    let url: ServerUrl = address.parse()?;

    let alone = measure(&url).await?;
    let ((ready, is_ready), (stop, stopped)) = (oneshot::channel(), oneshot::channel::<()>());
    let address = address.to_owned();
    // A real guest has a machine of its own, so this one gets a thread that gives way to all others.
    let guest = std::thread::spawn(move || {
        #[cfg(target_os = "linux")]
        rustix::process::nice(19)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            tokio::select! {
                ended = greedy_guest::run(&address, load, || _ = ready.send(())) => ended,
                _ = stopped => Ok(()),
            }
        })
    });
    // If the guest fails first, its own error is the one to report.
    let beside = if is_ready.await.is_ok() { Some(measure(&url).await?) } else { None };
    drop(stop);
    guest.join().ok().context("the guest panicked")??;
    let beside = beside.context("the guest never began")?;
    Ok(std::array::from_fn(|column| [alone[column], beside[column]]))
}

/// Times what other players do, one kind after another. Apart from the p99, each figure is a median.
async fn measure(url: &ServerUrl) -> Result<[Duration; COLUMNS.len()]> {
    let mut person = Connection::open(url.clone(), &Login::guest("Person")).await?;
    // The lobby comes first, because a guest's burst of reads is soon spent.
    let lobby = median_of(100, async || {
        let asked = Instant::now();
        person.ask(Request::Lobby(Follow::default())).await?;
        Ok(asked.elapsed())
    })
    .await?;
    let mut moves = time_moves(url).await?;
    moves.sort();
    let easy = median_of(50, async || time_the_computer(&mut person, "easy").await).await?;
    let hint = median_of(3, async || {
        let state = person.ask_state(create_request(Some("easy"))).await?;
        person.send(random_move(&state)?);
        let (state, asked) = (wait_for_turn(&mut person, &state).await?, Instant::now());
        person.ask(Request::Hint(AtSeq::new(state.room, state.seq))).await?;
        Ok(asked.elapsed())
    })
    .await?;
    let best = median_of(3, async || time_the_computer(&mut person, "best").await).await?;
    Ok([moves[moves.len() / 2], moves[(moves.len() - 1) * 99 / 100], lobby, easy, hint, best])
}

/// The time from a game's first move until the computer's answer has arrived.
async fn time_the_computer(person: &mut Connection, level: &str) -> Result<Duration> {
    let state = person.ask_state(create_request(Some(level))).await?;
    let sent = Instant::now();
    person.send(random_move(&state)?);
    wait_for_turn(person, &state).await.map(|_| sent.elapsed())
}

async fn median_of(count: usize, mut time: impl AsyncFnMut() -> Result<Duration>) -> Result<Duration> {
    let mut times = Vec::new();
    for _ in 0..count {
        times.push(time().await?);
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    times.sort();
    Ok(times[count / 2])
}
