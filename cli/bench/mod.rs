//! `oxo bench`

mod crowd;
mod process;
mod report;
mod socket;
mod table;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;
use oxo_client::ServerUrl;
use oxo_protocol::{Clock, Request};
use oxo_rules::Rules;

use crate::access::Access;
use crate::board::Board;
use crate::database::SyncMode;
use crate::failure::usage;
use crate::{database, output, signals, time};
use crowd::Crowd;
use process::{OwnServer, Process};
use report::{Cost, Report};
use table::Plan;

/// Long enough that no game of a run is lost on time.
const CLOCK: Clock = Clock::new(3_600_000, 10_000);
/// File descriptors that a run needs beside its sockets, here and in a server of its own.
const SPARE_DESCRIPTORS: u64 = 72;

/// Load a server with real games, and time each move
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A server of yours, started with --rate-limits off. The sockets are dealt out over several [default: a new one]
    #[arg(long, value_name = "URL", conflicts_with = "Own")]
    server: Vec<ServerUrl>,
    #[command(flatten)]
    access: Access,
    /// Games at once, each with two players
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    rooms: u32,
    /// Spectators in each room
    #[arg(long, value_name = "N", default_value_t = 0)]
    spectators: u32,
    #[command(flatten)]
    board: Board,
    /// Play with clocks
    #[arg(long)]
    clock: bool,
    /// Moves a second, over all rooms [default: as fast as it goes]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// How long to play: seconds, or as in 2min
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = time::parse)]
    duration: Duration,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    own: Own,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Without --server")]
struct Own {
    /// What an acknowledged move survives [default: full]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    sync: Option<SyncMode>,
    /// A database that the games are added to [default: a temporary one in your data folder]
    #[arg(long, value_name = "PATH")]
    db: Option<PathBuf>,
    /// Keep the server on one core and the load on the others (Linux)
    #[arg(long)]
    pin: bool,
    /// At the end, kill the server and time how soon every room plays again
    #[arg(long)]
    restart: bool,
}

pub(crate) async fn run(arguments: Arguments) -> Result<()> {
    let (Arguments { rooms, spectators, .. }, rules) = (&arguments, arguments.board.rules()?);
    ensure!(arguments.duration >= Duration::from_secs(1), usage("--duration must be at least a second"));
    let (sockets, most) = (u64::from(*rooms) * (2 + u64::from(*spectators)), oxo_server::raise_descriptor_limit());
    ensure!(
        sockets + SPARE_DESCRIPTORS <= most.into(),
        "that takes {sockets} sockets, and the limit on open files leaves room for {}",
        u64::from(most).saturating_sub(SPARE_DESCRIPTORS)
    );
    let (json, stop) = (arguments.json, signals::stop(true)?);
    // Dropping the run is what ends its server and deletes its database.
    let report = tokio::select! {
        report = measure(arguments, rules) => report?,
        () = stop => anyhow::bail!("the run was interrupted"),
    };
    let text = if json { serde_json::to_string(&report)? } else { report.to_string() };
    Ok(output::line(text)?)
}

async fn measure(arguments: Arguments, rules: Rules) -> Result<Report> {
    let Arguments { server: mut servers, access, rooms, spectators, clock, rate, duration, own, .. } = arguments;
    let mut own_server = None;
    if servers.is_empty() {
        let file = own.db.map(|given| database::path(given, "start a server on it, and name that with --server"));
        let started = OwnServer::start(file.transpose()?, own.sync.unwrap_or(SyncMode::Full), own.pin).await?;
        servers.push(own_server.insert(started).url.clone());
    }
    for server in &servers {
        oxo_client::ask_once(server, Request::Ping).await?;
    }
    let process = own_server.as_ref().and_then(OwnServer::process);
    let idle_bytes = process.and_then(Process::resident_bytes);

    let plan = Plan { servers, access: access.code(), rules, clock: clock.then_some(CLOCK), spectators };
    let mut crowd = Crowd::gather(plan, rooms).await?;
    let before = (process.and_then(Process::cpu), Process::this().cpu());
    let played = crowd.play(rate, duration).await?;
    let since = |process: Process, before: Option<Duration>| Some(process.cpu()? - before?);

    let mut report = Report::new(rules, rooms, spectators, rate, &played);
    report.load_cores = since(Process::this(), before.1).map(|cpu| cpu.div_duration_f64(played.time));
    report.server = own_server.as_ref().zip(process).and_then(|(server, process)| {
        Some(Cost::new(&report, server.start_up, since(process, before.0)?, [idle_bytes?, process.resident_bytes()?]))
    });
    if let Some(server) = own_server.as_mut().filter(|_| own.restart) {
        let killed = std::time::Instant::now();
        server.restart().await?;
        crowd.come_back().await?;
        report.restart_seconds = Some(killed.elapsed().as_secs_f64());
    }
    Ok(report)
}
