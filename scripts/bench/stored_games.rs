//! Measures how the number of stored games affects queries for lists, profiles and leaderboards, and how those queries
//! affect a move's latency.
//!
//! Run `cargo run --release --example stored_games -- target/release/oxo FOLDER`.
//!
//! The first run creates two databases in FOLDER by playing real games over sockets. Later runs reuse them.

mod probe;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use oxo_client::{Connection, Login, ServerUrl, TokenFile};
use oxo_protocol::{ClientMessage, Reply, Request};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use probe::{PHASE_DURATION, print_latencies, time_moves};

/// The number of games in the small database and in the large one.
const GAME_COUNTS: [usize; 2] = [100_000, 1_000_000];
/// How many games each pair of new players plays. In every tenth pair one player is "Champion", who thereby gets a long
/// history to query.
const GAMES_PER_PAIR: usize = 20;
const CONCURRENT_PAIRS: usize = 200;
/// How many times each query is timed on each database.
const ROUNDS: usize = 300;
/// The interval between the queries that are sent during the probe's games: 500 requests a second.
const BROWSE_INTERVAL: Duration = Duration::from_millis(2);

/// An `oxo serve` child process and its URL.
struct Server(Child, ServerUrl);

#[tokio::main(worker_threads = 1)]
async fn main() -> Result<()> {
    let [binary, folder] = &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..] else {
        bail!("name oxo's binary, and a folder for about 3 GB");
    };
    let (tokens, file) = (TokenFile::new(folder, None, "Champion"), |games| folder.join(format!("{games}.db")));
    for (existing, games) in
        [0, GAME_COUNTS[0]].into_iter().zip(GAME_COUNTS).filter(|&(_, games)| !file(games).exists())
    {
        let filling = folder.join(format!("filling-{}.db", std::process::id()));
        (existing > 0).then(|| std::fs::copy(file(existing), &filling)).transpose()?;
        fill(Server::start(binary, &filling, "normal")?, &tokens, games - existing).await?;
        std::fs::rename(filling, file(games))?;
    }
    let servers =
        GAME_COUNTS.iter().map(|&games| Server::start(binary, &file(games), "full")).collect::<Result<Vec<_>>>()?;
    let champion = Login::guest("Champion").with_tokens(tokens.load()?);
    compare_query_times(&servers, &champion).await?;
    for (Server(_, url), games) in servers.iter().zip(GAME_COUNTS) {
        print_latencies(&format!("{games} games, moves alone"), time_moves(url).await?);
        let browsing = tokio::spawn(browse(url.clone(), champion.clone()));
        print_latencies(&format!("{games} games, moves beside browsing"), time_moves(url).await?);
        println!("  ({} requests a second)", browsing.await?? / PHASE_DURATION.as_secs() as usize);
    }
    Ok(())
}

impl Server {
    fn start(binary: &Path, database: &Path, sync: &str) -> Result<Self> {
        let mut command = Command::new(binary);
        command.args(["serve", "--listen", "127.0.0.1:0", "--log", "warn", "--sync", sync, "--db"]).arg(database);
        let mut child = command.env("OXO_RATE_LIMITS", "off").stdout(Stdio::piped()).spawn()?;
        let line = BufReader::new(child.stdout.take().context("no pipe")?)
            .lines()
            .next()
            .context("the server did not start")??;
        Ok(Self(child, line.trim_start_matches("listening on ").parse()?))
    }
}

/// Stops the server with SIGTERM, so that it shuts down cleanly and leaves the database as a single file.
impl Drop for Server {
    fn drop(&mut self) {
        let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        let _ = self.0.wait();
    }
}

fn request(message: Value) -> Request {
    ClientMessage::decode(&message.to_string()).expect("the benchmark's requests are valid").request
}

/// Adds `games` finished games to the server's database.
async fn fill(server: Server, tokens: &TokenFile, games: usize) -> Result<()> {
    let mut champion =
        Connection::open(server.1.clone(), &Login::guest("Champion").with_tokens(tokens.load()?)).await?;
    tokens.save(&champion.welcome().token)?;
    champion.ask(request(json!({"type": "claim_name", "name": "Champion"}))).await?;
    let (champion, next) = (Login::guest("Champion").with_tokens(tokens.load()?), Arc::new(AtomicUsize::new(0)));
    let worker = async move |url: ServerUrl| -> Result<()> {
        while let pair = next.fetch_add(1, Ordering::Relaxed)
            && pair < games / GAMES_PER_PAIR
        {
            let guest = Login::guest(format!("Player {pair}"));
            let first = Connection::open(url.clone(), if pair % 10 == 0 { &champion } else { &guest }).await?;
            play_series([first, Connection::open(url.clone(), &guest).await?]).await?;
            (pair % 1000 == 0).then(|| eprintln!("{} of {games} games", pair * GAMES_PER_PAIR));
        }
        Ok(())
    };
    let workers = (0..CONCURRENT_PAIRS).map(|_| worker(server.1.clone()));
    futures::future::try_join_all(workers).await.map(drop)
}

/// Plays short rated games, each in a new room. Half of them are listed in the lobby.
async fn play_series(mut players: [Connection; 2]) -> Result<()> {
    for game in 0..GAMES_PER_PAIR {
        let create =
            json!({"type": "create", "rated": true, "listed": game % 2 == 0, "clock": {"initial_ms": 600_000}});
        let room = players[0].ask_state(request(create)).await?.room;
        players[1].ask(request(json!({"type": "join", "room": room}))).await?;
        for (seat, connection) in players.iter_mut().enumerate() {
            connection
                .ask(request(json!({"type": "move", "room": room, "seq": 4 + seat, "row": 0, "col": seat})))
                .await?;
        }
        players[usize::from(rand::random::<bool>())]
            .ask(request(json!({"type": "resign", "room": room, "seq": 6})))
            .await?;
    }
    Ok(())
}

fn queries() -> [(&'static str, Value); 9] {
    [
        ("lobby", json!({"type": "lobby"})),
        ("recent games", json!({"type": "games", "filter": "recent"})),
        ("recent games, far down", json!({"type": "games", "filter": "recent", "cursor": "50000"})),
        ("own games", json!({"type": "games", "filter": "finished"})),
        ("own unfinished games", json!({"type": "games", "filter": "active"})),
        ("a player's public games", json!({"type": "games", "player": "Champion"})),
        ("profile", json!({"type": "profile", "player": "Champion"})),
        ("leaderboard by wins", json!({"type": "leaderboard"})),
        ("leaderboard by rating", json!({"type": "leaderboard", "preset": "classic"})),
    ]
}

/// Prints the median time of each query on both servers. The requests alternate between them, so that noise on the
/// machine affects both equally.
async fn compare_query_times(servers: &[Server], champion: &Login) -> Result<()> {
    let open = servers.iter().map(|server| Connection::open(server.1.clone(), champion));
    let mut connections = futures::future::try_join_all(open).await?;
    for (name, query) in queries() {
        let mut times = [Vec::new(), Vec::new()];
        for index in (0..2).cycle().take(2 * ROUNDS) {
            let started = Instant::now();
            let reply = connections[index].ask(request(query.clone())).await?;
            times[index].push(started.elapsed());
            if matches!(reply, Reply::Games(page) if page.games.is_empty() != name.contains("unfinished")) {
                bail!("{name}: the database is not as it was filled");
            }
        }
        let [small, large] = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
        println!("{name}: median {small:.2?} and {large:.2?}, {:.2}×", large.div_duration_f64(small));
    }
    Ok(())
}

/// Sends all the queries at a steady rate for one phase, and returns how many it sent.
async fn browse(url: ServerUrl, champion: Login) -> Result<usize> {
    let mut browsers = JoinSet::new();
    for (_, query) in queries() {
        let (mut connection, started) = (Connection::open(url.clone(), &champion).await?, Instant::now());
        browsers.spawn(async move {
            let (mut pace, mut count) = (tokio::time::interval(BROWSE_INTERVAL * queries().len() as u32), 0);
            while started.elapsed() < PHASE_DURATION {
                pace.tick().await;
                connection.ask(request(query.clone())).await?;
                count += 1;
            }
            Ok::<_, anyhow::Error>(count)
        });
    }
    browsers.join_all().await.into_iter().sum()
}
