//! Where players can be reached: on this node, and on the others.

use std::sync::{Arc, Weak};

use dashmap::DashMap;
use oxo_protocol::{Notice, PlayerId, RoomId, ServerMessage};
use serde::{Deserialize, Serialize};

use super::{Changes, Player};
use crate::outbound::{Frame, frame};

/// The other nodes of a cluster, as far as players go.
pub(crate) trait RemotePresence: Send + Sync {
    /// Tells them how the player is connected to this node.
    fn announce(&self, player: PlayerId, reach: Connectivity);
    fn is_online(&self, player: PlayerId) -> bool;
    fn tell(&self, player: PlayerId, notice: &Frame);
    fn remind(&self, player: PlayerId, room: RoomId);
    /// Has them read the player's record again.
    fn note_change(&self, player: PlayerId);
}

/// How a player is connected to one node.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Connectivity {
    Offline,
    Online,
    /// By a socket that asked to be told when something is due.
    Reminded,
}

#[derive(Default)]
pub(super) struct Directory {
    pub players: DashMap<PlayerId, Weak<Player>>,
    pub changes: Changes,
    pub abroad: Option<Arc<dyn RemotePresence>>,
}

/// Each method is given the player, if they are in this node's memory.
impl Directory {
    pub(super) fn is_online(&self, id: PlayerId, here: Option<&Player>) -> bool {
        here.is_some_and(|player| !player.sockets.lock().is_empty()) || self.abroad.iter().any(|it| it.is_online(id))
    }

    pub(super) fn tell(&self, id: PlayerId, here: Option<&Player>, notice: Notice) {
        let notice = frame(&ServerMessage::Notice(notice));
        here.inspect(|player| player.tell_here(&notice));
        self.abroad.iter().for_each(|abroad| abroad.tell(id, &notice));
    }

    pub(super) fn remind(&self, id: PlayerId, here: Option<&Player>, room: RoomId) {
        here.inspect(|player| player.remind_here(room));
        self.abroad.iter().for_each(|abroad| abroad.remind(id, room));
    }
}
