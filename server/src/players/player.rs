//! One player in memory: their record, and their sockets on this node.

use std::sync::{Arc, Weak};

use dashmap::DashMap;
use oxo_protocol::{Handle, Notice, PlayerId, RoomId, ServerMessage};
use oxo_rules::VariantSet;
use parking_lot::Mutex;

use super::changes::Changes;
use super::remote_presence::{Connectivity, RemotePresence};
use crate::domain::room::PlayerKind;
use crate::outbound::{Frame, SocketHandle, frame};
use crate::store::PlayerRecord;

/// A player whom a socket, a loaded room or a loaded tournament refers to. They all share this one value, so a new
/// name is seen everywhere at once. It leaves the cache when the last reference is dropped.
pub(crate) struct Player {
    pub id: PlayerId,
    kind: PlayerKind,
    pub(super) record: Mutex<PlayerRecord>,
    sockets: Mutex<Vec<Arc<SocketHandle>>>,
    /// The sockets that asked for reminders: a `due` notice whenever a room waits for this player.
    reminded: Mutex<Vec<Arc<SocketHandle>>>,
    pub(super) directory: Arc<Directory>,
}

/// The state that all players in memory share.
pub(super) struct Directory {
    pub players: DashMap<PlayerId, Weak<Player>>,
    pub changes: Changes,
    pub remote: Arc<dyn RemotePresence>,
}

/// Why a socket may not sign in as a player.
pub(crate) enum AttachError {
    Banned,
    TooManySockets,
}

impl Player {
    pub(super) fn new(record: PlayerRecord, directory: Arc<Directory>) -> Self {
        let (id, kind) = (record.who.player, record.kind());
        Self { id, kind, record: record.into(), sockets: Mutex::default(), reminded: Mutex::default(), directory }
    }

    pub(crate) fn handle(&self) -> Handle {
        self.record.lock().who.clone()
    }

    pub(crate) fn kind(&self) -> PlayerKind {
        self.kind
    }

    pub(crate) fn is_banned(&self) -> bool {
        self.record.lock().banned
    }

    /// Adds a socket that has signed in as this player.
    pub(crate) fn attach(&self, socket: &Arc<SocketHandle>, max_sockets: u32) -> Result<(), AttachError> {
        // The lock is held across the check, so a concurrent ban is either seen here or finds this socket to close.
        let mut sockets = self.sockets.lock();
        if self.record.lock().banned {
            return Err(AttachError::Banned);
        }
        if sockets.len() >= max_sockets as usize {
            return Err(AttachError::TooManySockets);
        }
        // Most players have one socket, and a plain push would allocate space for four.
        sockets.reserve_exact(1);
        sockets.push(Arc::clone(socket));
        drop(sockets);
        self.announce_connectivity();
        Ok(())
    }

    pub(crate) fn detach(&self, socket: &Arc<SocketHandle>) {
        for sockets in [&self.sockets, &self.reminded] {
            sockets.lock().retain(|other| !Arc::ptr_eq(other, socket));
        }
        self.announce_connectivity();
    }

    /// Subscribes `socket` to reminders. It returns once every node that can be reached will send them.
    pub(crate) async fn enable_reminders(&self, socket: &Arc<SocketHandle>) {
        {
            let mut reminded = self.reminded.lock();
            if !reminded.iter().any(|other| Arc::ptr_eq(other, socket)) {
                reminded.push(Arc::clone(socket));
            }
        }
        self.announce_connectivity();
        self.directory.remote.flush().await;
    }

    fn announce_connectivity(&self) {
        self.with_connectivity(|connectivity| self.directory.remote.announce(self.id, connectivity));
    }

    /// Calls `announce` while the socket lists are locked, so that announcements cannot overtake each other. It is not
    /// called for the server's own bots, since every node runs its own connections for those.
    pub(crate) fn with_connectivity(&self, announce: impl FnOnce(Connectivity)) {
        match (&self.sockets.lock()[..], &self.reminded.lock()[..]) {
            _ if self.kind == PlayerKind::Computer => {}
            ([], _) => announce(Connectivity::Offline),
            (_, []) => announce(Connectivity::Online),
            _ => announce(Connectivity::Reminded),
        }
    }

    /// The player's sockets on this node.
    pub(crate) fn sockets(&self) -> Vec<Arc<SocketHandle>> {
        self.sockets.lock().clone()
    }

    /// The player's sockets on this node that asked for reminders.
    pub(crate) fn reminded_sockets(&self) -> Vec<Arc<SocketHandle>> {
        self.reminded.lock().clone()
    }

    /// Whether the player has a socket on any node.
    pub(crate) fn is_online(&self) -> bool {
        let is_local = !self.sockets.lock().is_empty();
        is_local || self.directory.remote.is_online(self.id)
    }

    /// Sends a notice to all of the player's sockets, on every node. A challenge skips those that could not play it.
    pub(crate) fn notify(&self, notice: Notice) {
        let (variants, notice) = (notice.needs(), frame(&ServerMessage::Notice(notice)));
        self.notify_locally(&notice, variants);
        self.directory.remote.notify(self.id, &notice, variants);
    }

    /// Sends a notice to the sockets on this node whose clients can play `variants`.
    pub(crate) fn notify_locally(&self, notice: &Frame, variants: VariantSet) {
        for socket in self.sockets.lock().iter().filter(|socket| socket.variants().lacks(variants).is_none()) {
            socket.send(notice.clone());
        }
    }

    /// Tells the sockets that asked for reminders, on every node, that `room` waits for the player.
    pub(crate) fn remind(&self, room: RoomId) {
        self.remind_locally(room);
        self.directory.remote.remind(self.id, room);
    }

    pub(crate) fn remind_locally(&self, room: RoomId) {
        self.reminded.lock().iter().for_each(|socket| socket.notify(Notice::Due { room }));
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.directory.players.remove_if(&self.id, |_, player| player.strong_count() == 0);
    }
}
