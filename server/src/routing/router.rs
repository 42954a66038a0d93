//! The trait that delivers messages to actors.

use std::sync::Arc;

use futures::future::BoxFuture;

use super::envelope::Envelope;
use super::messages::QueueCounts;
use crate::common::shutdown::Shutdown;
use crate::outbound::SocketHandle;

/// Delivers messages to actors, wherever they run.
pub(crate) trait Router: Send + Sync {
    /// Delivers `envelope`, and starts its actor if that is not running. It waits while the actor's mailbox is full. A
    /// request that cannot be delivered is answered with an error.
    fn route(self: Arc<Self>, envelope: Envelope) -> BoxFuture<'static, ()>;

    /// Tells the actors that know `socket` that it has closed. Its player keeps their seats.
    fn socket_closed<'a>(&'a self, socket: &'a Arc<SocketHandle>) -> BoxFuture<'a, ()>;

    /// Who is in the matchmaker's queue, for the lobby.
    fn queue_counts(&self) -> QueueCounts;

    /// The router's background task. It starts the actors that have work to do with nobody asking, such as a tournament
    /// that a restart interrupted. In a cluster it also keeps the lease, carries the nodes' messages, and hands the
    /// actors over at the end. It ends soon after the server begins to stop, if not before.
    fn run(self: Arc<Self>, shutdown: Arc<Shutdown>) -> BoxFuture<'static, ()>;
}

impl dyn Router {
    /// [`Router::route`], for a caller that keeps its handle.
    pub(crate) fn send(self: &Arc<Self>, envelope: Envelope) -> BoxFuture<'static, ()> {
        Arc::clone(self).route(envelope)
    }

    /// Sends from a task of its own. A room uses this to tell its tournament of a result: the tournament may be waiting
    /// for space in that room's mailbox, and the two would deadlock if the room waited too.
    pub(crate) fn send_in_background(self: &Arc<Self>, envelope: Envelope) {
        tokio::spawn(self.send(envelope));
    }
}
