//! `oxo bench`: the arguments and output of a load test that `oxo-loadgen` runs.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{ValueEnum, value_parser};
use oxo_client::ServerUrl;
use oxo_loadgen::{ChildConfig, ChildDatabase, Target, Workload};
use oxo_rules::Rules;

use crate::error::usage_error;
use crate::flags::access_code::AccessCodeFlag;
use crate::flags::board::USUAL_SIZE;
use crate::flags::database::{self, SyncMode};
use crate::flags::duration;
use crate::{output, progress, signals, user_folders};

/// How many file descriptors a run needs in addition to its sockets, both in this process and in a child server.
const SPARE_DESCRIPTORS: u64 = 72;

/// Load a server with real games, and time each move
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A server of yours, started with --rate-limits off. The sockets are dealt out over several [default: a new one]
    #[arg(long, value_name = "URL", conflicts_with = "ChildServerFlags")]
    server: Vec<ServerUrl>,
    #[command(flatten)]
    access: AccessCodeFlag,
    /// Games at once, each with two players
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    rooms: u32,
    /// Spectators in each room
    #[arg(long, value_name = "N", default_value_t = 0)]
    spectators: u32,
    /// The side of the board
    #[arg(long, value_name = "N", default_value_t = USUAL_SIZE)]
    size: i64,
    /// How many in a row win [default: 5, or the size on a smaller board]
    #[arg(long)]
    k: Option<i64>,
    /// Play with clocks
    #[arg(long)]
    clock: bool,
    /// Moves a second, over all rooms [default: as fast as it goes]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// How long to play: seconds, or as in 2min
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = duration::parse)]
    duration: Duration,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    child_server: ChildServerFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Without --server")]
struct ChildServerFlags {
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

pub(super) async fn run(arguments: Arguments) -> Result<()> {
    let Arguments { server: servers, access, rooms, spectators, size, k, clock, rate, duration, json, child_server } =
        arguments;
    let rules = Rules::new(size, k.unwrap_or(Rules::gomoku_k(size)), Rules::MIN_PLAYERS.into()).map_err(usage_error)?;
    ensure!(duration >= Duration::from_secs(1), usage_error("--duration must be at least a second"));
    let (sockets, descriptor_limit) =
        (u64::from(rooms) * (2 + u64::from(spectators)), oxo_server::raise_descriptor_limit());
    ensure!(
        sockets + SPARE_DESCRIPTORS <= descriptor_limit.into(),
        "that takes {sockets} sockets, and the limit on open files leaves room for {}",
        u64::from(descriptor_limit).saturating_sub(SPARE_DESCRIPTORS)
    );
    let stop = signals::shutdown(true)?;
    let target = if servers.is_empty() { Target::Child(child_server.config()?) } else { Target::Existing(servers) };
    let workload = Workload { rooms, spectators, rules, has_clock: clock, rate, duration, access_code: access.code() };
    // On a signal the run is dropped, which kills its child server and deletes its temporary database.
    let report = tokio::select! {
        report = oxo_loadgen::run(workload, target, progress::bar) => report?,
        () = stop => anyhow::bail!("the run was interrupted"),
    };
    let text = if json { serde_json::to_string(&report)? } else { report.to_string() };
    Ok(output::print_line(text)?)
}

impl ChildServerFlags {
    fn config(self) -> Result<ChildConfig> {
        let database = match self.db {
            Some(db) => ChildDatabase::File(database::parse_sqlite_path(
                db,
                "start a server on it, and name that with --server",
            )?),
            // The system's temporary folder is often in memory, where a commit costs nothing.
            None => ChildDatabase::TemporaryIn(user_folders::data()?),
        };
        let sync = self.sync.unwrap_or(SyncMode::Full).to_possible_value().expect("every mode has a name");
        Ok(ChildConfig {
            program: std::env::current_exe()?,
            database,
            sync_mode: sync.get_name().into(),
            pin_cores: self.pin,
            time_restart: self.restart,
        })
    }
}
