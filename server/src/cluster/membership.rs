//! This node's membership of the cluster: joining, renewing its lease, adopting dead nodes' actors, and leaving.

use std::sync::Arc;
use std::time::Instant;

use async_nats::Subscriber;
use futures::future::{join_all, pending};
use parking_lot::Mutex;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::local_node::LocalNode;
use super::nats::{Nats, NatsUrl};
use super::recovery;
use super::sessions::NodeSessions;
use super::transport::Transport;
use crate::common::constants::{HANDOVER_WAIT, HEARTBEAT, LEASE, NODE_SILENCE, ORPHAN_INTERVAL, STORE_RETRY};
use crate::common::metrics::METRICS;
use crate::common::panics::catch_panic;
use crate::common::shutdown::Shutdown;
use crate::players::RemotePresence;
use crate::routing::Envelope;
use crate::store::{Node, NodeId, StoreError};

pub(crate) struct Membership {
    pub(super) node: Arc<Node>,
    /// `None` for a node that has its PostgreSQL database to itself.
    pub(super) nats: Option<Nats>,
    pub(super) sessions: Arc<NodeSessions>,
    /// The subscription to this node's NATS subject, from [`Self::join`] until the transport takes it.
    packets: Mutex<Option<Subscriber>>,
}

/// How this node's time under one id ended.
#[derive(PartialEq)]
enum Exit {
    Left,
    DeclaredDead,
}

impl Membership {
    /// Connects to NATS, if there is one. The error names its address and the cause.
    pub(crate) async fn connect(node: Arc<Node>, nats: Option<&NatsUrl>) -> Result<Self, String> {
        let nats = match nats {
            Some(url) => Some(Nats::connect(url, &node.service).await.map_err(|why| format!("{url}: {why}"))?),
            None => None,
        };
        Ok(Self { node, nats, sessions: Arc::default(), packets: None.into() })
    }

    /// Joins the cluster under a new id. It subscribes first, because other nodes send to it as soon as they see it.
    pub(crate) async fn join(&self) -> Result<(), StoreError> {
        let id = NodeId::random();
        let packets = match &self.nats {
            Some(nats) => Some(nats.subscribe(id).await.ok_or_else(|| nats.unreachable())?),
            None => None,
        };
        self.open_sessions(&self.node.join(id).await?);
        *self.packets.lock() = packets;
        tracing::info!(node = %id, others = self.sessions.all().len(), "joined");
        Ok(())
    }

    pub(crate) fn remote_presence(&self) -> Arc<dyn RemotePresence> {
        self.sessions.clone()
    }

    /// Takes part in the cluster, and joins again whenever this node is declared dead. It returns once the server is
    /// stopping and the node has given up its actors.
    pub(super) async fn run(&self, local: &LocalNode, shutdown: &Shutdown) {
        while catch_panic("the cluster", self.run_until_exit(local, shutdown)).await != Some(Exit::Left) {
            tracing::warn!("this node was taken for dead; it closes its sockets and joins again as a new one");
            self.discard_state(local, shutdown);
            while let Err(error) = self.join().await {
                tracing::debug!(%error, "cannot join");
                *self.node.failure.lock() = Some(error);
                // This sends its players to another node, where their clocks may be running.
                shutdown.refuse_sockets();
                if shutdown.stopping.run_until_cancelled(sleep(STORE_RETRY)).await.is_none() {
                    return;
                }
            }
            shutdown.accept_sockets();
        }
    }

    /// Takes part under the id of the last [`Self::join`].
    async fn run_until_exit(&self, local: &LocalNode, shutdown: &Shutdown) -> Exit {
        let packets = self.packets.lock().take();
        let mut transport = self.nats.as_ref().map(|nats| Transport::new(self.node.id(), nats, &self.sessions, local));
        let run_transport = async {
            match transport.as_mut().zip(packets) {
                Some((transport, packets)) => transport.run(packets).await,
                None => pending().await,
            }
        };
        let stop = async {
            shutdown.stopping.cancelled().await;
            // The wait is short, because a socket that is slow to close must not delay the handover of every room.
            let _ = timeout(HANDOVER_WAIT, shutdown.connections.wait()).await;
        };
        tokio::select! {
            () = run_transport => return Exit::DeclaredDead,
            () = self.keep_lease(local) => return Exit::DeclaredDead,
            () = self.adopt_orphans(local) => {}
            () = stop => {}
        }
        match self.node.release_lease().await {
            Ok(()) => transport.iter_mut().for_each(Transport::announce_leaving),
            Err(error) => tracing::warn!(%error, "this node's rooms will be handed over when its lease runs out"),
        }
        self.sessions.end_all();
        if let Some(nats) = &self.nats {
            // A round trip to NATS shows that the announcement has been sent.
            nats.is_reachable().await;
        }
        Exit::Left
    }

    /// Renews the lease at every heartbeat, and learns from that which nodes live. A node that cannot reach NATS lets
    /// its lease expire, so that its rooms go to nodes that can.
    ///
    /// It returns when this node has been declared dead, or has reached neither service for so long that it must be.
    async fn keep_lease(&self, local: &LocalNode) {
        let (mut heartbeats, mut is_failing) = (interval(HEARTBEAT), false);
        heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let [mut healthy_since, mut renewed_at, mut last_contact] = [Instant::now(); 3];
        loop {
            heartbeats.tick().await;
            let known = self.sessions.all();
            let nats_failure = match &self.nats {
                Some(nats) if !nats.is_reachable().await => Some(nats.unreachable()),
                _ => None,
            };
            if renewed_at.elapsed() > NODE_SILENCE {
                healthy_since = Instant::now();
            }
            // After an outage every node's lease has expired, so each gets a whole lease's time to renew it.
            let may_declare_dead = healthy_since.elapsed() >= LEASE;
            let is_connected = nats_failure.is_none();
            let renewal = match nats_failure {
                None => self.node.renew(may_declare_dead).await.map(Ok),
                Some(error) => self.node.check_alive().await.map(|()| Err(error)),
            };
            if is_connected || renewal.is_ok() {
                last_contact = Instant::now();
            }
            match renewal.flatten().inspect_err(|error| *self.node.failure.lock() = Some(error.clone())) {
                Ok(living) => {
                    renewed_at = Instant::now();
                    for session in known.iter().filter(|session| !living.contains(&session.node)) {
                        recovery::node_died(local, &self.sessions, session.node);
                    }
                    self.open_sessions(&living);
                    std::mem::take(&mut is_failing).then(|| tracing::info!("the lease is renewed again"));
                }
                Err(StoreError::DeclaredDead) => return,
                Err(_) if last_contact.elapsed() > LEASE => return,
                Err(error) if !std::mem::replace(&mut is_failing, true) => {
                    tracing::error!(%error, "cannot renew the lease; clocks stand still until it can");
                }
                Err(_) => {}
            }
        }
    }

    fn open_sessions(&self, living: &[NodeId]) {
        living.iter().filter(|&&node| node != self.node.id()).for_each(|&node| _ = self.sessions.get_or_open(node));
        METRICS.nodes.set(living.len() as i64);
    }

    /// Claims those actors of dead nodes that have work to do with nobody asking: rooms with a running clock, rooms in
    /// the lobby, and tournaments. Any other is claimed by the node that next gets a request for it. It never returns.
    async fn adopt_orphans(&self, local: &LocalNode) {
        let wake = |orphan| Envelope::wake(orphan).map(|wake| local.router.send(wake));
        loop {
            let orphans = if self.node.has_lease() { self.node.orphans().await.ok() } else { None };
            match orphans {
                Some(orphans) if orphans.is_empty() => {
                    _ = timeout(ORPHAN_INTERVAL, self.sessions.node_died.notified()).await
                }
                Some(orphans) => {
                    join_all(orphans.into_iter().filter_map(wake)).await;
                    // If this node has yet to learn that their owner is dead, nothing was claimed. Do not spin on that.
                    sleep(HEARTBEAT / 25).await;
                }
                None => sleep(STORE_RETRY).await,
            }
        }
    }

    /// Drops all sockets, sessions and actors. Other nodes may have taken its rooms over, so all of it may be stale.
    fn discard_state(&self, local: &LocalNode, shutdown: &Shutdown) {
        self.node.invalidate_lease();
        shutdown.close_sockets();
        self.sessions.mark_dead(self.node.id());
        self.sessions.end_all();
        local.actors.stop_all();
    }
}
