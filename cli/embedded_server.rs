//! The server that `tournament` and `ladder` start in their own process.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Result, bail};
use oxo_client::ServerUrl;
use oxo_host::{Host, HostHandle};
use oxo_protocol::Token;
use oxo_server::{Config, Database, OpenError, StartError};

use crate::flags::database::DatabaseFlag;
use crate::listen_address;

pub(crate) struct EmbeddedServer {
    /// The address for this process's own clients.
    pub url: ServerUrl,
    /// The address to hand out, which other machines can reach if any can.
    pub public_url: ServerUrl,
    /// It is `None` if another process was serving the database already.
    pub host: Option<HostHandle>,
}

/// The settings of a server on the SQLite file `db`, or on that of `oxo serve`.
pub(crate) fn config(listen: SocketAddr, db: Option<PathBuf>, access_code: Option<Token>) -> Result<Config> {
    let file = DatabaseFlag { db }.resolve_sqlite("start `oxo serve` on it, and name that with --server")?;
    let mut config = Config::new(listen, Database::Sqlite(file));
    config.policy.access_code = access_code;
    Ok(config)
}

impl EmbeddedServer {
    /// Starts a server, or finds the one that is serving the same database. If the port is taken, `any_port` lets it
    /// use another.
    pub(crate) async fn start_or_find(mut config: Config, any_port: bool) -> Result<Self> {
        let mut started = Host::start(config.clone()).await;
        if any_port && matches!(started, Err(StartError::Listen(..))) {
            config.listen.set_port(0);
            started = Host::start(config).await;
        }
        match started {
            Ok(host) => {
                let public_url = lan_url(&host.address().to_string()).unwrap_or(host.url());
                Ok(Self { url: host.url(), public_url, host: Some(host.spawn()) })
            }
            Err(StartError::Database(OpenError::InUse { address: Some(address), .. })) => {
                Ok(Self::elsewhere(lan_url(&address).map_or_else(|| address.parse(), Ok)?))
            }
            Err(error @ StartError::Listen(..)) => {
                bail!("{error}; use that server with --server, or another port with --listen")
            }
            Err(error) => Err(error.into()),
        }
    }

    /// A server that another process runs.
    pub(crate) fn elsewhere(url: ServerUrl) -> Self {
        Self { public_url: url.clone(), url, host: None }
    }

    pub(crate) async fn stop(self) {
        if let Some(host) = self.host {
            host.stop().await;
        }
    }
}

/// Returns the URL at which other machines can reach a server bound to `listening`, or `None` if they cannot.
fn lan_url(listening: &str) -> Option<ServerUrl> {
    listen_address::lan_urls("http", listen_address::parse_listen_address(listening).ok()?).first()?.parse().ok()
}
