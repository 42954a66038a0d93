//! Builds the server's parts, gives each the handles that it uses, and runs them.
//!
//! This is the only file that knows every part, and the only one that decides whether there is a cluster.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use futures::future::join;
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use crate::cluster::{ClusterRouter, Membership};
use crate::common::constants::{SOCKETS_STOP_TIMEOUT, SPARE_DESCRIPTORS, STORE_STOP_TIMEOUT};
use crate::common::panics::restart_on_panic;
use crate::common::shutdown::Shutdown;
use crate::config::Config;
use crate::lobby::{LobbyFeed, Matchmaker};
use crate::net::admission::{Admission, Limit};
use crate::net::http::{self, HttpServer, Tls};
use crate::net::socket::Handlers;
use crate::ops::{Admin, Expiry, Health};
use crate::players::{BotAccount, NoOtherNodes, Players, RemotePresence};
use crate::query::{Analyses, Queries};
use crate::rooms::{Renamer, RoomCreator, RoomSpawner, watch_deadlines};
use crate::routing::{LocalActors, LocalRouter, Router};
use crate::store::{Database, Durability, Lock, OpenError, Store, StoreError};
use crate::tournaments::TournamentSpawner;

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

/// A server that has bound its port and opened its database. Connections wait until [`Server::run`] is called.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    tls: Option<Tls>,
    /// With TLS, a plain port on loopback for the server's own bots, since the certificate is not for that address.
    loopback_listener: Option<(TcpListener, SocketAddr)>,
    bots: Vec<BotAccount>,

    // The parts that `run` drives or stops.
    http: HttpServer,
    lobby: Arc<LobbyFeed>,
    matchmaker: Arc<Matchmaker>,
    expiry: Expiry,
    store: Arc<Store>,
    pub(crate) room_creator: RoomCreator,
    pub(crate) router: Arc<dyn Router>,
    pub(crate) actors: Arc<LocalActors>,
}

impl Server {
    /// Binds the port and opens the database. If the database needs a migration, this may block for a while.
    pub async fn start(config: Config) -> Result<Self, StartError> {
        // The database comes first, so that a second server on the same file and port is told where the first one is.
        let (store, lock) = open_store(&config).await?;
        let tls = config.tls.clone().map(Tls::new).transpose().map_err(StartError::Certificate)?;
        let (listener, address) = listen(config.listen)?;
        let loopback_listener = tls.as_ref().map(|_| listen((Ipv4Addr::LOCALHOST, 0).into())).transpose()?;

        let store = Arc::new(store);
        let (LocalParts { players, bots, matchmaker, actors }, router) = start_routing(&config, &store).await?;
        if let Some(lock) = lock {
            let url = format!("{}://{address}", if tls.is_some() { "https" } else { "http" });
            lock.publish(&url).map_err(|error| OpenError::of(&config.database, error))?;
        }

        let pool_descriptors = if let Database::Postgres(_) = config.database { SPARE_DESCRIPTORS } else { 0 };
        let admission = Arc::new(Admission::new(config.policy, SPARE_DESCRIPTORS + pool_descriptors));
        let lobby = Arc::new(LobbyFeed::new(store.clone(), router.clone()));
        let room_creator = RoomCreator { store: store.clone(), players: players.clone(), router: router.clone() };
        let renamer = Renamer { store: store.clone(), players: players.clone(), actors: actors.clone() };
        let health = Health { store: store.clone(), players: players.clone(), actors: actors.clone() };
        let expiry = Expiry {
            store: store.clone(),
            players: players.clone(),
            actors: actors.clone(),
            room_lifetime: admission.limits().time(Limit::RoomExpiry),
            tournament_lifetime: admission.limits().time(Limit::TournamentExpiry),
            guest_lifetime: admission.limits().time(Limit::GuestExpiry),
            chat_lifetime: admission.limits().time(Limit::ChatExpiry),
            game_lifetime: admission.limits().time(Limit::GameExpiry),
        };
        let handlers = Handlers {
            router: router.clone(),
            room_creator: room_creator.clone(),
            queries: Queries { store: store.clone(), players: players.clone(), counts_by_name: config.counts_by_name },
            analyses: Analyses::new(config.analyst),
            lobby: lobby.clone(),
            renamer: renamer.clone(),
            admin: Admin { store: store.clone(), players: players.clone(), router: router.clone(), renamer },
            players,
            store: store.clone(),
        };
        let shutdown = Arc::new(Shutdown::new());
        let routes = http::routes(Arc::new(handlers), health, &admission, &shutdown);
        let http = HttpServer { routes, admission, shutdown };
        Ok(Self {
            listener,
            address,
            tls,
            loopback_listener,
            bots,
            http,
            lobby,
            matchmaker,
            expiry,
            store,
            room_creator,
            router,
            actors,
        })
    }

    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address at which a client on this machine, such as one of the server's own bots, can connect without TLS.
    pub fn inner_address(&self) -> SocketAddr {
        let mut address = self.loopback_listener.as_ref().map_or(self.address, |(_, address)| *address);
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        address
    }

    /// An identity for each of the computer's levels. Games against a bot wait until a client plays under it.
    pub fn bots(&self) -> &[BotAccount] {
        &self.bots
    }

    /// Serves until `shutdown` resolves. Then it answers the requests in flight, and closes the sockets and the store.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self { listener, tls, loopback_listener, http, store, router, .. } = self;
        let routing = tokio::spawn(router.clone().run(http.shutdown.clone()));
        // A task of its own, so that a busy loop below is not taken for a stall.
        let _stall_detector = AbortOnDropHandle::new(tokio::spawn(store.clock.clone().detect_stalls()));
        let accept_on_loopback = async {
            match &loopback_listener {
                Some((listener, _)) => http.accept(listener, None).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = restart_on_panic("the listener", || http.accept(&listener, tls.as_ref())) => {}
            () = accept_on_loopback => {}
            () = restart_on_panic("the deadline watcher", || watch_deadlines(&store, &router)) => {}
            () = restart_on_panic("the expiry task", || self.expiry.run()) => {}
            () = restart_on_panic("the archiver", || store.run_archiver()) => {}
            () = restart_on_panic("the rate limit sweeper", || http.admission.run_sweeper()) => {}
            () = restart_on_panic("the lobby", || self.lobby.run()) => {}
            () = restart_on_panic("the matchmaker", || self.matchmaker.run(&self.room_creator)) => {}
            () = shutdown => {}
        }
        drop((listener, loopback_listener));
        let Shutdown { stopping, connections, .. } = &*http.shutdown;
        stopping.cancel();
        connections.close();
        let sockets_closed = timeout(SOCKETS_STOP_TIMEOUT, join(connections.wait(), routing)).await.is_ok();
        self.actors.stop_all();
        if timeout(STORE_STOP_TIMEOUT, store.close()).await.is_err() || !sockets_closed {
            tracing::warn!("stopping without waiting any longer; all that was acknowledged is stored");
        }
    }
}

/// Builds the actors and their router. On PostgreSQL the server is a cluster node, even if it is the only one.
async fn start_routing(config: &Config, store: &Arc<Store>) -> Result<(LocalParts, Arc<dyn Router>), StartError> {
    let unusable = |error| OpenError::of(&config.database, error);
    match store.node.clone() {
        None => {
            let parts = LocalParts::new(config, store, Arc::new(NoOtherNodes)).await.map_err(unusable)?;
            let router = LocalRouter::new(parts.actors.clone(), store.clone());
            Ok((parts, Arc::new(router)))
        }
        Some(node) => {
            let membership = Membership::connect(node, config.nats.as_ref()).await.map_err(StartError::Nats)?;
            membership.join().await.map_err(unusable)?;
            let parts = LocalParts::new(config, store, membership.remote_presence()).await.map_err(unusable)?;
            let router = ClusterRouter::new(membership, store.clone(), parts.players.clone(), parts.actors.clone());
            Ok((parts, Arc::new(router)))
        }
    }
}

/// The players and actors, which are built in the same way with either router.
struct LocalParts {
    players: Arc<Players>,
    bots: Vec<BotAccount>,
    matchmaker: Arc<Matchmaker>,
    actors: Arc<LocalActors>,
}

impl LocalParts {
    async fn new(config: &Config, store: &Arc<Store>, remote: Arc<dyn RemotePresence>) -> Result<Self, StoreError> {
        let mut players = Players::new(remote);
        let bots = players.add_bots(store, &config.bots, &config.all_levels).await?;
        let players = Arc::new(players);
        let (analyses, claim_after) = (Analyses::new(config.analyst.clone()), config.claim_after);
        let reconnect_wait = config.policy.limits.time(Limit::ReconnectWait);
        let rooms =
            RoomSpawner { store: store.clone(), players: players.clone(), analyses, claim_after, reconnect_wait };
        let tournaments = TournamentSpawner { store: store.clone(), players: players.clone(), reconnect_wait };
        let matchmaker = Arc::new(Matchmaker::new(store.clone(), players.clone()));
        let actors = Arc::new(LocalActors::new(rooms, tournaments, matchmaker.clone()));
        Ok(Self { players, bots, matchmaker, actors })
    }
}

/// Opens the database. For SQLite it also returns the lock that keeps a second server off the file.
async fn open_store(config: &Config) -> Result<(Store, Option<Arc<Lock>>), StartError> {
    match &config.database {
        Database::Sqlite(_) if config.nats.is_some() => {
            Err(StartError::Settings("NATS joins servers that share a PostgreSQL database, and this is a SQLite file"))
        }
        Database::Sqlite(_) if config.replica.is_some() => {
            Err(StartError::Settings("a replica is a standby of a PostgreSQL database, and this is a SQLite file"))
        }
        Database::Sqlite(path) => {
            let lock = Arc::new(Lock::acquire(path)?);
            Ok((Store::open_sqlite(path, Arc::clone(&lock), config.durability, config.counts_by_name)?, Some(lock)))
        }
        Database::Postgres(_) if config.counts_by_name => {
            Err(StartError::Settings("games are counted by name only on SQLite"))
        }
        Database::Postgres(_) if config.durability != Durability::Full => {
            Err(StartError::Settings("on PostgreSQL every commit waits for the disk; a lesser sync is for SQLite"))
        }
        Database::Postgres(url) => {
            let mut store = Store::open_postgres(url, config.nats.is_none()).await?;
            config.replica.iter().try_for_each(|replica| store.use_replica(replica))?;
            Ok((store, None))
        }
    }
}

/// Binds a port with a large accept backlog. `TcpListener::bind` has one of 128, which overflows when thousands of
/// clients reconnect after a restart.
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
