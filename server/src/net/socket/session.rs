//! Who is on one socket.

use std::sync::Arc;
use std::time::Instant;

use oxo_protocol::{ErrorCode, Refusal};
use tracing::Span;

use crate::app::App;
use crate::net::admission::{Address, Allowance};
use crate::outbound::{SocketHandle, Topic};
use crate::players::Player;
use crate::rooms;

pub(super) struct Session {
    pub app: Arc<App>,
    pub peer: Arc<SocketHandle>,
    pub address: Address,
    pub allowance: Allowance,
    pub player: Option<Arc<Player>>,
}

impl Session {
    pub(super) fn new(app: Arc<App>, peer: Arc<SocketHandle>, address: Address) -> Self {
        Self { app, peer, address, allowance: Allowance::new(Instant::now()), player: None }
    }

    /// Made when it is needed, as one that lasted would cost each socket half a KiB, and each frame some time.
    pub(super) fn span(&self) -> Span {
        let player = self.player.as_ref().map(|player| tracing::field::display(player.id.0));
        tracing::error_span!("socket", socket = self.peer.id, address = %self.address, player)
    }

    /// Otherwise an `ok` could come before its event, or what the socket has just given up come back.
    pub(super) fn require_caught_up(&self, topic: Topic) -> Result<(), Refusal> {
        if self.app.cluster.is_some() && self.peer.has_lapsed(topic) {
            return Err(Refusal::new(
                ErrorCode::Unavailable,
                "That is moving to another machine. Send the request again.",
            ));
        }
        Ok(())
    }

    /// Tells the socket's rooms that it has closed. Its seats are kept.
    pub(super) async fn leave_all(&self) {
        self.player.iter().for_each(|player| player.detach(&self.peer));
        rooms::leave_all(&self.app, &self.peer).await;
    }
}
