//! The server for offline play, which all of a user's terminals share.
//!
//! The first process that needs the server locks the database and runs the server inside itself. Other processes find
//! the database locked, and connect to the address of the process that holds the lock. When that process exits they
//! reconnect, and one of them takes over.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use oxo_client::{Error, Locate, ServerUrl};
use oxo_server::{Config, Database, Limits, OpenError, StartError};
use tokio::sync::Mutex;

use crate::host::{Host, HostHandle};

/// How long to wait before a retry when the database is locked but its holder has no address, because it is still
/// starting or is stopping.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_POLLS: u32 = 100;

/// Finds the offline server for a client, and starts it if no process runs it yet. Clones share one server.
#[derive(Clone)]
pub struct OfflineServer {
    database: PathBuf,
    /// The server, if this process is the one that runs it.
    embedded: Arc<Mutex<Option<HostHandle>>>,
}

impl OfflineServer {
    pub fn new(database: PathBuf) -> Self {
        Self { database, embedded: Arc::default() }
    }

    /// Stops the server, if this process runs it.
    pub async fn stop(self) {
        if let Some(host) = self.embedded.lock().await.take() {
            host.stop().await;
        }
    }

    fn unreachable(cause: impl ToString) -> Error {
        Error::Unreachable { server: "your offline games".into(), cause: cause.to_string() }
    }
}

impl Locate for OfflineServer {
    async fn locate(&mut self) -> Result<ServerUrl, Error> {
        let mut embedded = self.embedded.lock().await;
        if let Some(host) = &*embedded {
            return Ok(host.url.clone());
        }
        for _ in 0..MAX_POLLS {
            let mut config = Config::new((Ipv4Addr::LOCALHOST, 0).into(), Database::Sqlite(self.database.clone()));
            config.counts_by_name = true;
            // The server listens only on loopback, and every connection belongs to the same user, so rate limits would
            // only get in the way.
            config.policy.limits = Limits::lifted();
            match Host::start(config).await {
                Ok(host) => return Ok(embedded.insert(host.spawn()).url.clone()),
                Err(StartError::Database(OpenError::InUse { address, .. })) => match address {
                    Some(address) => return address.parse().map_err(Self::unreachable),
                    None => tokio::time::sleep(POLL_INTERVAL).await,
                },
                Err(error) => return Err(Self::unreachable(error)),
            }
        }
        Err(Self::unreachable(format!("another oxo holds {} and does not answer", self.database.display())))
    }
}
