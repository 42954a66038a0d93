//! The state of one socket, and the parts of the server that its requests go to.

use std::sync::Arc;

use tracing::Span;

use crate::lobby::LobbyFeed;
use crate::net::admission::{Address, Admission};
use crate::ops::Admin;
use crate::outbound::SocketHandle;
use crate::players::{Player, Players};
use crate::query::{Analyses, Queries};
use crate::rooms::{Renamer, RoomCreator};
use crate::routing::Router;
use crate::store::Store;

/// Whatever answers a socket's requests. The list is long because every kind of request arrives on a socket.
pub(crate) struct Handlers {
    /// For moves and all else that a room, a tournament or the matchmaker answers.
    pub router: Arc<dyn Router>,
    pub room_creator: RoomCreator,
    pub queries: Queries,
    pub analyses: Analyses,
    pub lobby: Arc<LobbyFeed>,
    pub renamer: Renamer,
    pub admin: Admin,
    /// For `hello`, for tokens, and for the checks that come before a request is dispatched.
    pub players: Arc<Players>,
    pub store: Arc<Store>,
}

/// Who a socket is, and all that serving one of its requests needs. A query takes a clone with it into its own task.
#[derive(Clone)]
pub(super) struct SocketSession {
    pub handlers: Arc<Handlers>,
    pub admission: Arc<Admission>,
    pub socket: Arc<SocketHandle>,
    pub address: Address,
    /// `None` until the socket has said `hello`.
    pub player: Option<Arc<Player>>,
}

impl SocketSession {
    pub(super) fn new(handlers: Arc<Handlers>, admission: Arc<Admission>, address: Address) -> Self {
        Self { handlers, admission, socket: SocketHandle::local(), address, player: None }
    }

    /// A log span that names the socket. It is made on demand: keeping one would cost half a KiB for each socket, and
    /// some time for each frame.
    pub(super) fn span(&self) -> Span {
        let player = self.player.as_ref().map(|player| tracing::field::display(player.id.0));
        tracing::error_span!("socket", socket = self.socket.id, address = %self.address, player)
    }

    /// Takes the socket from its player and out of its rooms. The player keeps their seats.
    pub(super) async fn disconnect(&self) {
        self.player.iter().for_each(|player| player.detach(&self.socket));
        self.handlers.analyses.stop(&self.socket).await;
        self.handlers.router.socket_closed(&self.socket).await;
    }
}
