//! The inputs of a run: how much load to send, and to which servers.

use std::path::PathBuf;
use std::time::Duration;

use oxo_client::ServerUrl;
use oxo_protocol::Token;
use oxo_rules::Rules;

/// The games that a run plays, and how fast.
pub struct Workload {
    /// How many games are played at once, each by two players.
    pub rooms: u32,
    /// How many spectators each room has.
    pub spectators: u32,
    pub rules: Rules,
    /// Whether the games are played with clocks.
    pub has_clock: bool,
    /// Moves a second, over all rooms. With `None`, each room moves as fast as the server answers.
    pub rate: Option<u32>,
    pub duration: Duration,
    /// The server's access code, if it requires one.
    pub access_code: Option<Token>,
}

/// The servers that receive the load.
pub enum Target {
    /// One or more servers that are already running. The sockets are spread evenly over them.
    Existing(Vec<ServerUrl>),
    /// A server that the run starts as a child process, so that it can also measure the server's CPU time and memory.
    Child(ChildConfig),
}

/// How to start the server as a child process.
pub struct ChildConfig {
    /// The `oxo` binary.
    pub program: PathBuf,
    pub database: ChildDatabase,
    /// The value for the server's `--sync` flag.
    pub sync_mode: String,
    /// Whether to pin the server to one core and this process to the others. This works only on Linux.
    pub pin_cores: bool,
    /// Whether to kill and restart the server at the end, and time how soon every room plays again.
    pub time_restart: bool,
}

/// Where the child server stores its games.
pub enum ChildDatabase {
    /// A SQLite file, which is kept after the run.
    File(PathBuf),
    /// A new SQLite file under this folder, which is deleted after the run.
    TemporaryIn(PathBuf),
}
