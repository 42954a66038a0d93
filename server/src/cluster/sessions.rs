//! The line to each other node that lives.

use std::collections::HashSet;
use std::sync::Arc;

use oxo_protocol::{PlayerId, RoomId};
use parking_lot::{Mutex, RwLock};
use tokio::sync::Notify;

use super::message::NodeMessage;
use super::session::NodeSession;
use crate::outbound::Frame;
use crate::players::{Connectivity, RemotePresence};
use crate::store::NodeId;

#[derive(Default)]
pub(super) struct NodeSessions {
    /// Replaced as a whole, so that no lock is held while a line is used.
    open: RwLock<Arc<Vec<Arc<NodeSession>>>>,
    /// One of them may thaw, and speak as if it lived.
    dead: Mutex<HashSet<NodeId>>,
    /// Rung when some line has letters to send.
    pub filled: Arc<Notify>,
}

impl NodeSessions {
    pub(super) fn all(&self) -> Arc<Vec<Arc<NodeSession>>> {
        Arc::clone(&self.open.read())
    }

    pub(super) fn each(&self, visit: impl Fn(&NodeSession)) {
        self.all().iter().for_each(|line| visit(line));
    }

    pub(super) fn get(&self, node: NodeId) -> Option<Arc<NodeSession>> {
        self.open.read().iter().find(|line| line.node == node).cloned()
    }

    /// Its line, which is new if it had none. `None` if it is dead.
    pub(super) fn open(&self, node: NodeId) -> Option<Arc<NodeSession>> {
        self.get(node).or_else(|| {
            let mut open = self.open.write();
            if !self.dead.lock().contains(&node) && open.iter().all(|line| line.node != node) {
                Arc::make_mut(&mut open).push(NodeSession::new(node, &self.filled));
                self.filled.notify_one();
            }
            open.iter().find(|line| line.node == node).cloned()
        })
    }

    /// Puts `new` in the place of its node's line.
    pub(super) fn replace(&self, new: &Arc<NodeSession>) {
        let mut open = self.open.write();
        Arc::make_mut(&mut open)
            .iter_mut()
            .filter(|line| line.node == new.node)
            .for_each(|line| *line = Arc::clone(new));
    }

    pub(super) fn bury(&self, node: NodeId) -> Option<Arc<NodeSession>> {
        self.dead.lock().insert(node);
        Arc::make_mut(&mut self.open.write()).extract_if(.., |line| line.node == node).next()
    }

    pub(super) fn take_all(&self) -> Arc<Vec<Arc<NodeSession>>> {
        std::mem::take(&mut self.open.write())
    }

    fn post_to(&self, player: PlayerId, is_for: impl Fn(Connectivity) -> bool, letter: impl Fn() -> NodeMessage) {
        self.each(|line| {
            if line.players.lock().get(&player).is_some_and(|&reach| is_for(reach)) {
                line.outbox.post(letter());
            }
        });
    }
}

impl RemotePresence for NodeSessions {
    fn announce(&self, player: PlayerId, reach: Connectivity) {
        self.each(|line| line.outbox.post(NodeMessage::Connectivity { player, reach }));
    }

    fn is_online(&self, player: PlayerId) -> bool {
        self.all().iter().any(|line| line.players.lock().contains_key(&player))
    }

    fn tell(&self, player: PlayerId, notice: &Frame) {
        self.post_to(player, |_| true, || NodeMessage::Tell { player, text: notice.as_str().into() });
    }

    fn remind(&self, player: PlayerId, room: RoomId) {
        self.post_to(player, |reach| reach == Connectivity::Reminded, || NodeMessage::Due { player, room });
    }

    fn note_change(&self, player: PlayerId) {
        self.each(|line| line.outbox.post(NodeMessage::Changed { player }));
    }
}
