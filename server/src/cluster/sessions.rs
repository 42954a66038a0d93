//! The set of sessions, one for each other living node.

use std::collections::HashSet;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use oxo_protocol::{PlayerId, RoomId};
use oxo_rules::VariantSet;
use parking_lot::{Mutex, RwLock};
use tokio::sync::Notify;

use super::message::NodeMessage;
use super::session::NodeSession;
use crate::outbound::{Frame, SocketHandle};
use crate::players::{Connectivity, RemotePresence};
use crate::store::NodeId;

#[derive(Default)]
pub(super) struct NodeSessions {
    /// Copy-on-write, so that no lock is held while a session is in use.
    open: RwLock<Arc<Vec<Arc<NodeSession>>>>,
    /// Dead nodes are remembered, because one that was only frozen may wake up and send messages again.
    dead: Mutex<HashSet<NodeId>>,
    /// Notified when any session has messages to send.
    pub has_outgoing: Arc<Notify>,
    /// Notified when a node has died, so that its rooms are adopted at once.
    pub node_died: Notify,
}

impl NodeSessions {
    pub(super) fn all(&self) -> Arc<Vec<Arc<NodeSession>>> {
        Arc::clone(&self.open.read())
    }

    pub(super) fn for_each(&self, visit: impl Fn(&NodeSession)) {
        self.all().iter().for_each(|session| visit(session));
    }

    pub(super) fn get(&self, node: NodeId) -> Option<Arc<NodeSession>> {
        self.open.read().iter().find(|session| session.node == node).cloned()
    }

    /// The session with `node`, which is opened if there is none. `None` if the node is dead.
    pub(super) fn get_or_open(&self, node: NodeId) -> Option<Arc<NodeSession>> {
        self.get(node).or_else(|| {
            let mut open = self.open.write();
            if !self.dead.lock().contains(&node) && open.iter().all(|session| session.node != node) {
                Arc::make_mut(&mut open).push(NodeSession::new(node, &self.has_outgoing));
                self.has_outgoing.notify_one();
            }
            open.iter().find(|session| session.node == node).cloned()
        })
    }

    /// Replaces the session with `new`'s node.
    pub(super) fn replace(&self, new: &Arc<NodeSession>) {
        if let Some(session) = Arc::make_mut(&mut self.open.write()).iter_mut().find(|it| it.node == new.node) {
            *session = Arc::clone(new);
        }
    }

    /// Records that `node` is dead, and removes and returns its session, if it had one.
    pub(super) fn mark_dead(&self, node: NodeId) -> Option<Arc<NodeSession>> {
        self.dead.lock().insert(node);
        Arc::make_mut(&mut self.open.write()).extract_if(.., |session| session.node == node).next()
    }

    /// Ends every session. Requests that wait for another node are answered `unavailable`.
    pub(super) fn end_all(&self) {
        let sessions = std::mem::take(&mut *self.open.write());
        sessions.iter().for_each(|session| drop(session.end()));
    }

    /// Sends a message to each node to which `player` is connected in a way that `wants` accepts.
    fn send_to_player(
        &self,
        player: PlayerId,
        wants: impl Fn(Connectivity) -> bool,
        message: impl Fn() -> NodeMessage,
    ) {
        self.for_each(|session| {
            if session.players.lock().get(&player).is_some_and(|&connectivity| wants(connectivity)) {
                session.outbox.push(message());
            }
        });
    }
}

impl RemotePresence for NodeSessions {
    fn announce(&self, player: PlayerId, connectivity: Connectivity) {
        self.for_each(|session| session.outbox.push(NodeMessage::Connectivity { player, connectivity }));
    }

    fn flush(&self) -> BoxFuture<'static, ()> {
        join_all(self.all().iter().map(|session| session.flush())).map(drop).boxed()
    }

    fn is_online(&self, player: PlayerId) -> bool {
        self.all().iter().any(|session| session.players.lock().contains_key(&player))
    }

    fn sockets_of(&self, player: PlayerId) -> Vec<Arc<SocketHandle>> {
        self.all().iter().flat_map(|session| session.remote_sockets.lock().sockets_of(player)).collect()
    }

    fn notify(&self, player: PlayerId, notice: &Frame, variants: VariantSet) {
        self.send_to_player(
            player,
            |_| true,
            || NodeMessage::Notify { player, text: notice.as_str().into(), variants },
        );
    }

    fn remind(&self, player: PlayerId, room: RoomId) {
        self.send_to_player(player, |it| it == Connectivity::Reminded, || NodeMessage::Remind { player, room });
    }

    fn invalidate(&self, player: PlayerId) {
        self.for_each(|session| session.outbox.push(NodeMessage::PlayerChanged { player }));
    }
}
