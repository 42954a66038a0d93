//! `oxo serve`

use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use oxo_server::{CLAIM_AFTER, Config, Durability};
use tracing_subscriber::EnvFilter;

use crate::host::Host;
use crate::{folders, network, signals};

/// Run the server
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Where to listen. Port 0 picks a free one; 0.0.0.0:8080 lets other machines in
    #[arg(long, env = "OXO_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = network::address)]
    listen: SocketAddr,
    /// The SQLite file [default: server.db in your data folder]
    #[arg(long, env = "OXO_DB", value_name = "PATH", value_parser = database)]
    db: Option<PathBuf>,
    /// What an acknowledged move survives
    #[arg(long, env = "OXO_SYNC", value_name = "MODE", default_value = "full", ignore_case = true)]
    sync: Sync,
    /// How long the player to move must have been gone before the others may claim the game
    #[arg(long, env = "OXO_CLAIM_AFTER", value_name = "SECONDS", default_value_t = CLAIM_AFTER.as_secs() as u32)]
    claim_after: u32,
    /// How much to log: error, warn, info, debug, or a filter such as oxo_server=debug
    #[arg(long, env = "OXO_LOG", value_name = "FILTER", default_value = "info")]
    log: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sync {
    /// A loss of power
    Full,
    /// A crash of the server, but not of the machine. Faster
    Normal,
}

pub(crate) async fn run(arguments: Arguments) -> Result<()> {
    let logs = tracing_subscriber::fmt().with_env_filter(EnvFilter::try_new(&arguments.log)?);
    logs.with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal()).with_target(false).init();

    let database = arguments.db.map_or_else(folders::server_database, Ok)?;
    let mut config = Config::new(arguments.listen, &database);
    config.claim_after = Duration::from_secs(arguments.claim_after.into());
    config.durability = match arguments.sync {
        Sync::Full => Durability::Full,
        Sync::Normal => Durability::Normal,
    };
    let stop = signals::stop(false)?;
    let host = Host::start(config).await?;

    tracing::info!("games are kept in {}", std::path::absolute(database)?.display());
    tracing::info!("{}", network::way_in(host.address()));
    // Nobody may be reading, which is no reason not to serve.
    let _ = writeln!(std::io::stdout(), "listening on http://{}", host.address());
    host.run(stop).await;
    tracing::info!("stopped");
    Ok(())
}

pub(crate) fn database(text: &str) -> Result<PathBuf, &'static str> {
    match text {
        "" => Err("expected a file's path"),
        url if url.contains("://") => Err("expected the path of a SQLite file, not a URL"),
        path => Ok(path.into()),
    }
}
