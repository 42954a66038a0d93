//! Starting and stopping a server.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use futures::future::join;
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::app::App;
use crate::cluster::{self, Cluster};
use crate::common::constants::{RESTART_GRACE, SPARE_DESCRIPTORS, STOP_TIMEOUTS};
use crate::common::panics::restart_on_panic;
use crate::common::uptime::Uptime;
use crate::config::Config;
use crate::lobby::{LobbyFeed, Matchmaker};
use crate::net::admission::Admission;
use crate::net::http;
use crate::net::http::Tls;
use crate::ops::expiry;
use crate::players::{BotAccount, Players};
use crate::query::analysis::Analyses;
use crate::rooms::deadlines;
use crate::routing::registry::Registry;
use crate::store::{Database, Durability, Lock, OpenError, Store};

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The address is taken, or not this machine's.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The certificate or its key cannot be used.
    #[error("cannot use the certificate: {0}")]
    Certificate(String),
    /// NATS cannot be reached, or has refused the server.
    #[error("cannot use NATS at {0}")]
    Nats(String),
    /// The settings do not go together.
    #[error("{0}")]
    Settings(&'static str),
    /// The database cannot be served.
    #[error(transparent)]
    Database(#[from] OpenError),
}

/// A server that holds its port and its database. Connections wait until [`Server::run`].
pub struct Server {
    pub(crate) app: Arc<App>,
    listener: TcpListener,
    address: SocketAddr,
    tls: Option<Tls>,
    /// Beside TLS, a plain port on loopback for the server's own bots, to whom the certificate's name means nothing.
    loopback_listener: Option<(TcpListener, SocketAddr)>,
    bots: Vec<BotAccount>,
}

impl Server {
    /// Binds the port and opens the database. Migrating that may block for a while.
    pub async fn start(config: Config) -> Result<Self, StartError> {
        // The database first, so that a second server on the same port is told where the first one is.
        let (store, lock) = open(&config).await?;
        let tls = config.tls.map(Tls::new).transpose().map_err(StartError::Certificate)?;
        let (listener, address) = listen(config.listen)?;
        let loopback_listener = tls.as_ref().map(|_| listen((Ipv4Addr::LOCALHOST, 0).into())).transpose()?;

        let unusable = |error| OpenError::of(&config.database, error);
        let cluster = match &store.node {
            Some(node) => {
                Some(Cluster::connect(Arc::clone(node), config.nats.as_ref()).await.map_err(StartError::Nats)?)
            }
            None => None,
        };
        if let Some(cluster) = &cluster {
            cluster.enter().await.map_err(unusable)?;
        }
        let abroad = cluster.as_ref().map(Cluster::abroad);
        let (players, bots) = Players::with_bots(&store, config.bots, abroad).await.map_err(unusable)?;
        let url = format!("{}://{address}", if tls.is_some() { "https" } else { "http" });
        lock.map(|lock| lock.publish(&url)).transpose().map_err(|error| OpenError::of(&config.database, error))?;

        let (interrupted, has_chat) =
            store.read(|db| Ok((db.busy_tournaments()?, db.has_chat()?))).await.map_err(unusable)?;
        let (needs_grace, stopping) = (cluster.is_none() && !interrupted.is_empty(), CancellationToken::new());
        let app = App {
            settled_at: if needs_grace { store.clock.now() + RESTART_GRACE } else { Uptime::default() },
            counts_by_name: config.counts_by_name,
            store,
            players,
            rooms: Registry::new(),
            tournaments: Registry::new(),
            lobby: LobbyFeed::default(),
            matchmaker: Matchmaker::new(),
            admission: Admission::new(config.policy, SPARE_DESCRIPTORS * (1 + u32::from(cluster.is_some()))),
            has_chat: has_chat.into(),
            analyses: Analyses(config.analyst),
            claim_after: config.claim_after,
            cluster,
            sockets_end: stopping.child_token().into(),
            stopping,
            connections: TaskTracker::new(),
        };
        Ok(Self { app: Arc::new(app), listener, address, tls, loopback_listener, bots })
    }

    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where this machine reaches it without TLS.
    pub fn inner_address(&self) -> SocketAddr {
        let mut address = self.loopback_listener.as_ref().map_or(self.address, |(_, address)| *address);
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        address
    }

    /// An identity for each of [`Config::bots`]. Games against a bot wait until a client plays under it.
    pub fn bots(&self) -> &[BotAccount] {
        &self.bots
    }

    /// Serves until `shutdown`. Then it answers what is in hand, closes the sockets and lets go of the database.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self { app, listener, tls, loopback_listener, .. } = self;
        let membership = tokio::spawn(cluster::take_part(Arc::clone(&app)));
        let side = async {
            match &loopback_listener {
                Some((listener, _)) => http::accept(listener, None, &app).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = restart_on_panic("the listener", || http::accept(&listener, tls.as_ref(), &app)) => {}
            () = side => {}
            () = restart_on_panic("the timekeeper", || deadlines::run(&app)) => {}
            () = restart_on_panic("the janitor", || expiry::run(&app)) => {}
            () = restart_on_panic("the lobby", || app.lobby.run(&app)) => {}
            () = restart_on_panic("the matchmaker", || app.matchmaker.run(&app)) => {}
            () = shutdown => {}
        }
        drop((listener, loopback_listener));
        app.stopping.cancel();
        app.connections.close();
        let [for_sockets, for_store] = STOP_TIMEOUTS;
        let has_said_goodbye = timeout(for_sockets, join(app.connections.wait(), membership)).await.is_ok();
        app.tournaments.clear();
        app.rooms.clear();
        if timeout(for_store, app.store.close()).await.is_err() || !has_said_goodbye {
            tracing::warn!("stopping without waiting any longer; all that was acknowledged is stored");
        }
    }
}

async fn open(config: &Config) -> Result<(Store, Option<Arc<Lock>>), StartError> {
    match &config.database {
        Database::Sqlite(_) if config.nats.is_some() => {
            Err(StartError::Settings("NATS joins servers that share a PostgreSQL database, and this is a SQLite file"))
        }
        Database::Sqlite(path) => {
            let lock = Arc::new(Lock::acquire(path)?);
            Ok((Store::on_sqlite(path, Arc::clone(&lock), config.durability, config.counts_by_name)?, Some(lock)))
        }
        Database::Postgres(_) if config.counts_by_name => {
            Err(StartError::Settings("games are counted by name only on SQLite"))
        }
        Database::Postgres(_) if config.durability != Durability::Full => {
            Err(StartError::Settings("on PostgreSQL every commit waits for the disk; a lesser sync is for SQLite"))
        }
        Database::Postgres(url) => Ok((Store::on_postgres(url, config.nats.is_none()).await?, None)),
    }
}

/// As `TcpListener::bind`, whose queue of 128 would make most of a crowd that comes back at once try again later.
fn listen(address: SocketAddr) -> Result<(TcpListener, SocketAddr), StartError> {
    let open = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this would let another program take the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let listener = socket.listen(4096)?;
        listener.local_addr().map(|bound| (listener, bound))
    };
    open().map_err(|error| StartError::Listen(address, error))
}
