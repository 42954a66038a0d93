//! The load generator behind `oxo bench`. It plays real games on a server over WebSockets, and times each move.
//!
//! `scheduler` decides when each `room` moves, and a room has one `socket` for each player and spectator. `report`
//! holds the results. Of oxo's crates this one imports `client` and what that does. It never links the server, which
//! it either finds running or starts as a child process.
//!
//! This crate is part of the `oxo` command. No promise covers its items.

#![doc(hidden)]

mod affinity;
mod child_server;
mod config;
mod process;
mod report;
mod room;
mod scheduler;
mod socket;

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use oxo_protocol::{Clock, Request};

use child_server::ChildServer;
pub use config::{ChildConfig, ChildDatabase, Target, Workload};
use process::Process;
pub use report::Report;
use report::ServerCost;
use room::RoomConfig;
use scheduler::Scheduler;

/// The time control for games with clocks. It is long enough that no game of a run is lost on time.
const CLOCK: Clock = Clock::new(3_600_000, 10_000);

/// Opens the rooms, plays in them for the workload's duration, and returns the measurements.
///
/// `new_bar` is called with the number of steps in each phase, to make that phase's progress bar. Dropping the future
/// kills a child server and deletes its temporary database.
pub async fn run(workload: Workload, target: Target, new_bar: fn(u64) -> ProgressBar) -> Result<Report> {
    let Workload { rooms, spectators, rules, has_clock, rate, duration, access_code } = workload;
    let (servers, mut child) = match target {
        Target::Existing(servers) => (servers, None),
        Target::Child(config) => {
            let child = ChildServer::start(config).await?;
            (vec![child.url.clone()], Some(child))
        }
    };
    for server in &servers {
        oxo_client::ask_once(server, Request::Ping).await?;
    }
    let process = child.as_ref().and_then(ChildServer::process);
    let idle_bytes = process.and_then(Process::resident_bytes);

    let config = RoomConfig { servers, access_code, rules, clock: has_clock.then_some(CLOCK), spectators };
    let mut scheduler = Scheduler::open_rooms(config, rooms, new_bar).await?;
    let (server_cpu_before, own_cpu_before) = (process.and_then(Process::cpu_time), Process::current().cpu_time());
    let measurements = scheduler.play(rate, duration).await?;
    let cpu_since = |process: Process, before: Option<Duration>| Some(process.cpu_time()? - before?);

    let mut report = Report::new(rules, rooms, spectators, rate, &measurements);
    report.load_cores =
        cpu_since(Process::current(), own_cpu_before).map(|cpu_time| cpu_time.div_duration_f64(measurements.elapsed));
    report.server = child.as_ref().zip(process).and_then(|(child, process)| {
        let cpu_time = cpu_since(process, server_cpu_before)?;
        Some(ServerCost::new(&report, child.start_up, cpu_time, [idle_bytes?, process.resident_bytes()?]))
    });
    if let Some(child) = child.as_mut().filter(|child| child.config().time_restart) {
        let killed_at = Instant::now();
        child.restart().await?;
        scheduler.reconnect().await?;
        report.restart_seconds = Some(killed_at.elapsed().as_secs_f64());
    }
    Ok(report)
}
