//! The server for offline play. The first `oxo play` to need it runs it; the others connect to that one, and one of
//! them takes over when it exits.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use oxo_client::{Error, Locate, ServerUrl};
use oxo_server::{Config, Database, Limits, OpenError, StartError};
use tokio::sync::Mutex;

use crate::host::{Host, HostHandle};

/// How often, and how many times, to look for the address of an owner that is still starting or stopping.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_POLLS: u32 = 100;

#[derive(Clone)]
pub struct OfflineServer {
    database: PathBuf,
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
            // It listens to this machine alone, and one user has every socket and every seat.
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
