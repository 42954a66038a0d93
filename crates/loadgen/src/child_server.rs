//! Runs `oxo serve` as a child process, on loopback and with its rate limits off.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_client::ServerUrl;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::affinity::CorePartition;
use crate::config::{ChildConfig, ChildDatabase};
use crate::process::Process;

/// A running server process. Dropping this kills it.
pub(crate) struct ChildServer {
    child: Child,
    launcher: Launcher,
    pub url: ServerUrl,
    /// The time from spawning the process until it printed its address.
    pub start_up: Duration,
    /// The temporary database's folder. It is declared after `child`, so that the process is killed before the folder
    /// is deleted.
    _folder: Option<TempDir>,
}

/// What it takes to spawn the server, kept for a restart.
struct Launcher {
    config: ChildConfig,
    database: PathBuf,
    cores: Option<CorePartition>,
}

impl ChildServer {
    pub(crate) async fn start(config: ChildConfig) -> Result<Self> {
        let (database, folder) = match &config.database {
            ChildDatabase::File(path) => (path.clone(), None),
            ChildDatabase::TemporaryIn(parent) => {
                let folder = temporary_folder(parent)?;
                (folder.path().join("bench.db"), Some(folder))
            }
        };
        let cores = config.pin_cores.then(CorePartition::of_this_machine).transpose()?;
        let launcher = Launcher { config, database, cores };
        let started = Instant::now();
        let (child, url) = launcher.spawn("127.0.0.1:0").await?;
        Ok(Self { child, launcher, url, start_up: started.elapsed(), _folder: folder })
    }

    /// Kills the server, and starts it again on the same port and database.
    pub(crate) async fn restart(&mut self) -> Result<()> {
        self.child.kill().await?;
        self.child = self.launcher.spawn(self.url.to_string().trim_start_matches("http://")).await?.0;
        Ok(())
    }

    pub(crate) fn config(&self) -> &ChildConfig {
        &self.launcher.config
    }

    pub(crate) fn process(&self) -> Option<Process> {
        self.child.id().map(Process)
    }
}

fn temporary_folder(parent: &Path) -> Result<TempDir> {
    let folder = std::fs::create_dir_all(parent).and_then(|()| TempDir::with_prefix_in("bench-", parent));
    folder.with_context(|| format!("cannot make a database in {}; name one with --db", parent.display()))
}

impl Launcher {
    /// Spawns the server, and waits until it prints its URL.
    async fn spawn(&self, listen: &str) -> Result<(Child, ServerUrl)> {
        let ChildConfig { program, sync_mode, .. } = &self.config;
        let mut command = Command::new(program);
        command.args(["serve", "--listen", listen, "--sync", sync_mode, "--rate-limits", "off", "--log", "warn"]);
        command.args(["--limit", "connections=off", "--db"]).arg(&self.database);
        // The `OXO_*` variables configure the user's real server, and must not affect this one.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"OXO_")) {
            command.env_remove(name);
        }
        let mut spawn = || command.stdin(Stdio::null()).stdout(Stdio::piped()).kill_on_drop(true).spawn();
        let mut child = match &self.cores {
            Some(cores) => cores.spawn_pinned(spawn)?,
            None => spawn()?,
        };
        let line = BufReader::new(child.stdout.take().expect("it is piped")).lines().next_line().await?;
        Ok((child, line.context("the server did not start")?.trim_start_matches("listening on ").parse()?))
    }
}
