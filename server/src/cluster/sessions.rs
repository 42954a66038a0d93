//! The line to each other node that lives.

use std::collections::HashSet;
use std::sync::Arc;

use oxo_protocol::{PlayerId, RoomId};
use parking_lot::{Mutex, RwLock};
use tokio::sync::Notify;

use super::message::Letter;
use super::session::Line;
use crate::outbound::Frame;
use crate::players::{Abroad, Reach};
use crate::store::NodeId;

#[derive(Default)]
pub(super) struct Lines {
    /// Replaced as a whole, so that no lock is held while a line is used.
    open: RwLock<Arc<Vec<Arc<Line>>>>,
    /// One of them may thaw, and speak as if it lived.
    dead: Mutex<HashSet<NodeId>>,
    /// Rung when some line has letters to send.
    pub filled: Arc<Notify>,
}

impl Lines {
    pub(super) fn all(&self) -> Arc<Vec<Arc<Line>>> {
        Arc::clone(&self.open.read())
    }

    pub(super) fn each(&self, visit: impl Fn(&Line)) {
        self.all().iter().for_each(|line| visit(line));
    }

    pub(super) fn get(&self, node: NodeId) -> Option<Arc<Line>> {
        self.open.read().iter().find(|line| line.node == node).cloned()
    }

    /// Its line, which is new if it had none. `None` if it is dead.
    pub(super) fn open(&self, node: NodeId) -> Option<Arc<Line>> {
        self.get(node).or_else(|| {
            let mut open = self.open.write();
            if !self.dead.lock().contains(&node) && open.iter().all(|line| line.node != node) {
                Arc::make_mut(&mut open).push(Line::new(node, &self.filled));
                self.filled.notify_one();
            }
            open.iter().find(|line| line.node == node).cloned()
        })
    }

    /// Puts `new` in the place of its node's line.
    pub(super) fn replace(&self, new: &Arc<Line>) {
        let mut open = self.open.write();
        Arc::make_mut(&mut open)
            .iter_mut()
            .filter(|line| line.node == new.node)
            .for_each(|line| *line = Arc::clone(new));
    }

    pub(super) fn bury(&self, node: NodeId) -> Option<Arc<Line>> {
        self.dead.lock().insert(node);
        Arc::make_mut(&mut self.open.write()).extract_if(.., |line| line.node == node).next()
    }

    pub(super) fn take_all(&self) -> Arc<Vec<Arc<Line>>> {
        std::mem::take(&mut self.open.write())
    }

    fn post_to(&self, player: PlayerId, is_for: impl Fn(Reach) -> bool, letter: impl Fn() -> Letter) {
        self.each(|line| {
            if line.players.lock().get(&player).is_some_and(|&reach| is_for(reach)) {
                line.outbox.post(letter());
            }
        });
    }
}

impl Abroad for Lines {
    fn announce(&self, player: PlayerId, reach: Reach) {
        self.each(|line| line.outbox.post(Letter::Reach { player, reach }));
    }

    fn is_online(&self, player: PlayerId) -> bool {
        self.all().iter().any(|line| line.players.lock().contains_key(&player))
    }

    fn tell(&self, player: PlayerId, notice: &Frame) {
        self.post_to(player, |_| true, || Letter::Tell { player, text: notice.as_str().into() });
    }

    fn remind(&self, player: PlayerId, room: RoomId) {
        self.post_to(player, |reach| reach == Reach::Reminded, || Letter::Due { player, room });
    }

    fn note_change(&self, player: PlayerId) {
        self.each(|line| line.outbox.post(Letter::Changed { player }));
    }
}
