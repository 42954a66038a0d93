//! The router of a cluster node. It delivers to a local actor, or forwards to the node that owns the actor.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::local_node::LocalNode;
use super::membership::Membership;
use super::owners::{Location, Owners};
use crate::common::constants::{NEW_ROOM_CLAIM_DELAY, SWEEP_INTERVAL};
use crate::common::panics::restart_on_panic;
use crate::common::shutdown::Shutdown;
use crate::outbound::SocketHandle;
use crate::players::Players;
use crate::routing::{Envelope, LocalActors, MatchRequest, QueueCounts, RoutedRequest, Router};
use crate::store::Store;

pub(crate) struct ClusterRouter {
    membership: Membership,
    owners: Owners,
    store: Arc<Store>,
    players: Arc<Players>,
    actors: Arc<LocalActors>,
}

impl ClusterRouter {
    pub(crate) fn new(
        membership: Membership,
        store: Arc<Store>,
        players: Arc<Players>,
        actors: Arc<LocalActors>,
    ) -> Self {
        Self { owners: Owners::new(&membership), membership, store, players, actors }
    }

    async fn sweep_owners(&self) {
        loop {
            sleep(SWEEP_INTERVAL).await;
            self.owners.evict_unused(&self.actors);
        }
    }
}

impl Router for ClusterRouter {
    fn route(self: Arc<Self>, mut envelope: Envelope) -> BoxFuture<'static, ()> {
        async move {
            if let Envelope::WakeNewRoom(_) = envelope {
                // Without the wait, every quick match would be owned by the matchmaker's node.
                sleep(NEW_ROOM_CLAIM_DELAY).await;
            }
            match self.owners.locate(envelope.recipient()).await {
                Ok(Location::Local(ownership)) => {
                    make_seek_idempotent(&mut envelope);
                    self.actors.deliver(envelope, ownership, self.clone()).await;
                }
                Ok(Location::Remote(session)) => session.forward(envelope),
                Err(refusal) => envelope.refuse(refusal),
            }
        }
        .boxed()
    }

    fn socket_closed<'a>(&'a self, socket: &'a Arc<SocketHandle>) -> BoxFuture<'a, ()> {
        let rooms = socket.mark_closed();
        self.membership.sessions.for_each(|session| session.socket_closed(socket.id, &rooms));
        self.actors.socket_closed(socket, rooms).boxed()
    }

    /// Only the matchmaker's owner has anybody in its queue, so the first counts that are not empty are the cluster's.
    fn queue_counts(&self) -> QueueCounts {
        let sessions = self.membership.sessions.all();
        let mut reported = sessions.iter().map(|session| session.queue_counts.lock().clone());
        reported
            .find(|counts| *counts != QueueCounts::default())
            .unwrap_or_else(|| self.actors.matchmaker.queue_counts())
    }

    fn run(self: Arc<Self>, shutdown: Arc<Shutdown>) -> BoxFuture<'static, ()> {
        async move {
            let local = LocalNode {
                store: Arc::clone(&self.store),
                players: Arc::clone(&self.players),
                actors: Arc::clone(&self.actors),
                router: self.clone(),
            };
            // A task of its own, so that neither a long sweep nor a panic in one can hold up the lease.
            let router = Arc::clone(&self);
            let sweep = async move { restart_on_panic("the owners' sweeper", || router.sweep_owners()).await };
            let _sweeper = AbortOnDropHandle::new(tokio::spawn(sweep));
            self.membership.run(&local, &shutdown).await;
        }
        .boxed()
    }
}

/// Gives a `seek` an idempotency key if it has none. The socket's node repeats the seek if the message about its match
/// is lost, and the key makes that find the same game.
fn make_seek_idempotent(envelope: &mut Envelope) {
    if let Envelope::Request { request: RoutedRequest::Match(MatchRequest::Seek(seek)), .. } = envelope {
        seek.key.get_or_insert_with(|| Uuid::new_v4().to_string());
    }
}
