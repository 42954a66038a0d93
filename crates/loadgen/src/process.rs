//! A server in a process of its own, and what a process costs.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oxo_client::ServerUrl;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::config::{ChildConfig, ChildDatabase};

pub(crate) struct ChildServer {
    child: Child,
    launcher: Launcher,
    pub url: ServerUrl,
    /// From starting the process to its saying that it listens.
    pub start_up: Duration,
    /// After `child`, so that it is deleted after that is killed.
    _folder: Option<TempDir>,
}

struct Launcher {
    config: ChildConfig,
    database: PathBuf,
    cores: Option<cores::Partition>,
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
        let cores = config.pin_cores.then(cores::Partition::of_this_machine).transpose()?;
        let launcher = Launcher { config, database, cores };
        let started = Instant::now();
        let (child, url) = launcher.spawn("127.0.0.1:0").await?;
        Ok(Self { child, launcher, url, start_up: started.elapsed(), _folder: folder })
    }

    /// Kills it, and starts it again on the same port and database.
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
    async fn spawn(&self, listen: &str) -> Result<(Child, ServerUrl)> {
        let ChildConfig { program, sync_mode, .. } = &self.config;
        let mut command = Command::new(program);
        command.args(["serve", "--listen", listen, "--sync", sync_mode, "--rate-limits", "off", "--log", "warn"]);
        command.args(["--limit", "connections=off", "--db"]).arg(&self.database);
        // Those are meant for the user's real server.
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

/// Its figures are `None` on a system without `/proc`.
#[derive(Clone, Copy)]
pub(crate) struct Process(u32);

impl Process {
    pub(crate) fn current() -> Self {
        Self(std::process::id())
    }

    /// The time that it has run for, the kernel's work for it included.
    pub(crate) fn cpu_time(self) -> Option<Duration> {
        /// Linux shows these times in hundredths of a second, whatever its own tick.
        const TICK: Duration = Duration::from_millis(10);
        let stat = self.read_proc_file("stat")?;
        let user_and_system = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
        user_and_system.map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
    }

    pub(crate) fn resident_bytes(self) -> Option<u64> {
        let status = self.read_proc_file("status")?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim_end_matches("kB");
        Some(kib.trim().parse::<u64>().ok()? * 1024)
    }

    fn read_proc_file(self, name: &str) -> Option<String> {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.0)).ok()
    }
}

#[cfg(target_os = "linux")]
mod cores {
    use std::io;

    use anyhow::{Context, Result};
    use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_setaffinity};

    pub(crate) struct Partition {
        server: CpuSet,
        load: CpuSet,
    }

    impl Partition {
        pub(crate) fn of_this_machine() -> Result<Self> {
            let (mut server, mut load) = (CpuSet::new(), sched_getaffinity(None)?);
            let first = (0..CpuSet::MAX_CPU).find(|&core| load.is_set(core)).filter(|_| load.count() > 1);
            let first = first.context("--pin needs two cores")?;
            server.set(first);
            load.unset(first);
            Ok(Self { server, load })
        }

        /// Starts a process on the server's core, and moves every thread of this one to the others.
        pub(crate) fn spawn_pinned<T>(&self, spawn: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
            sched_setaffinity(None, &self.server)?;
            let child = spawn();
            for thread in std::fs::read_dir("/proc/self/task")? {
                let id = thread?.file_name().to_str().and_then(|id| Pid::from_raw(id.parse().ok()?));
                match sched_setaffinity(id, &self.load) {
                    // It has ended meanwhile.
                    Err(rustix::io::Errno::SRCH) => {}
                    moved => moved?,
                }
            }
            child
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod cores {
    pub(crate) enum Partition {}

    impl Partition {
        pub(crate) fn of_this_machine() -> anyhow::Result<Self> {
            anyhow::bail!("--pin works only on Linux")
        }

        pub(crate) fn spawn_pinned<T>(&self, _: impl FnOnce() -> std::io::Result<T>) -> std::io::Result<T> {
            match *self {}
        }
    }
}
