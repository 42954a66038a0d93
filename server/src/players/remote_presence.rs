//! Reaching the players who are connected to other nodes.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use oxo_protocol::{PlayerId, RoomId};
use oxo_rules::VariantSet;
use serde::{Deserialize, Serialize};

use crate::outbound::{Frame, SocketHandle};

/// The other nodes' players. `cluster` implements this, and a single server uses [`NoOtherNodes`].
pub(crate) trait RemotePresence: Send + Sync {
    /// Tells the other nodes how the player is connected to this one.
    fn announce(&self, player: PlayerId, connectivity: Connectivity);
    /// Resolves once the other nodes have read all earlier announcements, or have become unreachable.
    fn flush(&self) -> BoxFuture<'static, ()>;
    /// Whether the player has a socket on another node.
    fn is_online(&self, player: PlayerId) -> bool;
    /// The player's sockets on other nodes that have sent requests to this one.
    fn sockets_of(&self, player: PlayerId) -> Vec<Arc<SocketHandle>>;
    /// Sends a notice to the player's sockets on other nodes, if their clients can play `variants`.
    fn notify(&self, player: PlayerId, notice: &Frame, variants: VariantSet);
    /// Sends a `due` notice to those of the player's sockets on other nodes that asked for reminders.
    fn remind(&self, player: PlayerId, room: RoomId);
    /// Tells the other nodes that the player's stored record has changed, so that they read it again.
    fn invalidate(&self, player: PlayerId);
}

/// How a player is connected to one node. It goes between nodes as JSON, so its spelling is fixed.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Connectivity {
    Offline,
    Online,
    /// Online, with at least one socket that asked for reminders.
    Reminded,
}

/// The [`RemotePresence`] of a server that is not in a cluster.
pub(crate) struct NoOtherNodes;

impl RemotePresence for NoOtherNodes {
    fn announce(&self, _: PlayerId, _: Connectivity) {}

    fn flush(&self) -> BoxFuture<'static, ()> {
        async {}.boxed()
    }

    fn is_online(&self, _: PlayerId) -> bool {
        false
    }

    fn sockets_of(&self, _: PlayerId) -> Vec<Arc<SocketHandle>> {
        Vec::new()
    }

    fn notify(&self, _: PlayerId, _: &Frame, _: VariantSet) {}

    fn remind(&self, _: PlayerId, _: RoomId) {}

    fn invalidate(&self, _: PlayerId) {}
}
