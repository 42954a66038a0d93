//! Starting and stopping a server.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use oxo_protocol::{Name, Token};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::analysis::{Analyses, Analyst};
use crate::app::App;
use crate::limits::{CLAIM_AFTER, RESTART_GRACE};
use crate::lobby::{LobbyFeed, Matchmaker};
use crate::players::Players;
use crate::registry::Registry;
use crate::store::{Durability, Lock, OpenError, Store};
use crate::{http, timekeeper};

/// How a server is to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Where to listen. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// The SQLite file. It is created if it is missing, with its folder.
    pub database: PathBuf,
    /// What an acknowledged move survives.
    pub durability: Durability,
    /// How long the player to move must have been gone before the others may claim.
    pub claim_after: Duration,
    /// The levels that `create` takes as `opponent`, weakest first, each with its bot's name.
    pub bots: Vec<(String, Name)>,
    /// Without one, there are no hints or reviews.
    pub analyst: Option<Arc<dyn Analyst>>,
    /// For offline play: the leaderboard counts every game, by the names at the seats, and nothing is rated.
    pub counts_by_name: bool,
}

impl Config {
    /// The defaults, with no computer opponents.
    pub fn new(listen: SocketAddr, database: impl Into<PathBuf>) -> Self {
        let (database, durability) = (database.into(), Durability::default());
        Self {
            listen,
            database,
            durability,
            claim_after: CLAIM_AFTER,
            bots: Vec::new(),
            analyst: None,
            counts_by_name: false,
        }
    }
}

/// The identity that is reserved for one of the server's own bots.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BotAccount {
    /// As given in [`Config::bots`].
    pub level: String,
    /// Good until the server stops.
    pub token: Token,
}

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The address is taken, or not this machine's.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The database cannot be served.
    #[error(transparent)]
    Database(#[from] OpenError),
}

/// A server that holds its port and its database. Connections wait until [`Server::run`].
pub struct Server {
    pub(crate) app: Arc<App>,
    listener: TcpListener,
    address: SocketAddr,
    bots: Vec<BotAccount>,
}

impl Server {
    /// Binds the port and opens the database. Migrating that may block for a while.
    pub async fn start(config: Config) -> Result<Self, StartError> {
        // The database first, so that a second server on the same port is told where the first one is.
        let path = &config.database;
        let lock = Arc::new(Lock::acquire(path)?);
        let cannot_listen = |error| StartError::Listen(config.listen, error);
        let listener = TcpListener::bind(config.listen).await.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;

        let store = Store::open(path, Arc::clone(&lock), config.durability, config.counts_by_name)?;
        let (players, bots) =
            Players::with_bots(&store, config.bots).await.map_err(|e| OpenError::unusable(path, e))?;
        lock.publish(&format!("http://{address}")).map_err(|error| OpenError::unusable(path, error))?;

        let interrupted = store.read(|db| db.busy_tournaments()).await.map_err(|e| OpenError::unusable(path, e))?;
        let app = App {
            settled_at: store.clock.now() + if interrupted.is_empty() { Duration::ZERO } else { RESTART_GRACE },
            counts_by_name: config.counts_by_name,
            store,
            players,
            rooms: Registry::new(),
            tournaments: Registry::new(),
            lobby: LobbyFeed::default(),
            matchmaker: Matchmaker::new(),
            analyses: Analyses::new(config.analyst),
            claim_after: config.claim_after,
            stopping: CancellationToken::new(),
            connections: TaskTracker::new(),
        };
        Ok(Self { app: Arc::new(app), listener, address, bots })
    }

    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// An identity for each of [`Config::bots`]. Games against a bot wait until a client plays under it.
    pub fn bots(&self) -> &[BotAccount] {
        &self.bots
    }

    /// Serves until `shutdown`. Then it answers what is in hand, closes the sockets and lets go of the database.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self { app, listener, .. } = self;
        tokio::select! {
            () = http::accept(listener, &app) => {}
            () = timekeeper::run(&app) => {}
            () = app.lobby.run(&app) => {}
            () = app.matchmaker.run(&app) => {}
            () = shutdown => {}
        }
        app.stopping.cancel();
        app.connections.close();
        app.connections.wait().await;
        app.tournaments.clear();
        app.rooms.clear();
        app.store.close().await;
    }
}
