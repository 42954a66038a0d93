//! What all of a server's tasks share.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use oxo_protocol::{RoomId, TournamentId};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::cluster::Cluster;
use crate::common::uptime::Uptime;
use crate::lobby::{LobbyFeed, Matchmaker};
use crate::net::admission::Admission;
use crate::players::Players;
use crate::query::analysis::Analyses;
use crate::rooms::actor;
use crate::routing::registry::Registry;
use crate::store::Store;
use crate::tournaments;

pub(crate) struct App {
    pub store: Store,
    pub players: Players,
    pub rooms: Registry<RoomId, actor::RoomMessage>,
    pub tournaments: Registry<TournamentId, tournaments::TournamentMessage>,
    pub lobby: LobbyFeed,
    pub matchmaker: Matchmaker,
    pub admission: Admission,
    pub has_chat: AtomicBool,
    pub analyses: Analyses,
    pub claim_after: Duration,
    pub counts_by_name: bool,
    pub settled_at: Uptime,
    /// On PostgreSQL, even with one node.
    pub cluster: Option<Cluster>,
    pub stopping: CancellationToken,
    /// Closes the sockets, and keeps out new ones until it is replaced. A child of `stopping`.
    pub sockets_end: Mutex<CancellationToken>,
    /// The tasks that serve connections, which a stopping server waits for.
    pub connections: TaskTracker,
}

impl App {
    pub(crate) fn now(&self) -> Uptime {
        self.store.clock.now()
    }
}
