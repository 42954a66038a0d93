//! The router of a single server, which owns every actor.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;

use super::actors::LocalActors;
use super::envelope::Envelope;
use super::messages::QueueCounts;
use super::router::Router;
use crate::common::constants::STORE_RETRY;
use crate::common::panics::restart_on_panic;
use crate::common::shutdown::Shutdown;
use crate::outbound::SocketHandle;
use crate::store::{Ownership, Store};

pub(crate) struct LocalRouter {
    actors: Arc<LocalActors>,
    store: Arc<Store>,
}

impl LocalRouter {
    pub(crate) fn new(actors: Arc<LocalActors>, store: Arc<Store>) -> Self {
        Self { actors, store }
    }

    /// Wakes the games and tournaments that the restart interrupted, and the rooms in the lobby, which must leave it if
    /// no player comes back.
    async fn resume(self: Arc<Self>) {
        let router: Arc<dyn Router> = self.clone();
        for wake in self.store.interrupted_actors().into_iter().filter_map(Envelope::wake) {
            router.send(wake).await;
        }
        let listed = loop {
            match self.store.read_for_play(|db| db.rooms_in_lobby()).await {
                Ok(rooms) => break rooms,
                Err(error) => tracing::error!(%error, "cannot read the rooms in the lobby"),
            }
            tokio::time::sleep(STORE_RETRY).await;
        };
        for room in listed {
            router.send(Envelope::WakeRoom(room)).await;
        }
    }
}

impl Router for LocalRouter {
    fn route(self: Arc<Self>, envelope: Envelope) -> BoxFuture<'static, ()> {
        async move { self.actors.deliver(envelope, Ownership::default(), self.clone()).await }.boxed()
    }

    fn socket_closed<'a>(&'a self, socket: &'a Arc<SocketHandle>) -> BoxFuture<'a, ()> {
        self.actors.socket_closed(socket, socket.mark_closed()).boxed()
    }

    fn queue_counts(&self) -> QueueCounts {
        self.actors.matchmaker.queue_counts()
    }

    fn run(self: Arc<Self>, shutdown: Arc<Shutdown>) -> BoxFuture<'static, ()> {
        let resume = async move { restart_on_panic("resuming after a restart", || Arc::clone(&self).resume()).await };
        shutdown.stopping.clone().run_until_cancelled_owned(resume).map(drop).boxed()
    }
}
