//! Another node's sockets, as they deal with this node's actors.

use std::collections::HashMap;
use std::sync::Arc;

use oxo_protocol::PlayerId;
use tokio::sync::mpsc;

use super::outbox::Outbox;
use crate::app::App;
use crate::cluster::routed_request::RoutedRequest;
use crate::common::panics::catch_panic;
use crate::outbound::{RemoteSocket, Responder, SocketHandle};
use crate::players::Player;
use crate::rooms;

#[derive(Default)]
pub(super) struct RemoteSockets(HashMap<u64, RemoteSocketProxy>);

/// To drop one is to close its socket.
struct RemoteSocketProxy {
    peer: Arc<SocketHandle>,
    player: Option<PlayerId>,
    /// The socket's own node limits how many of its requests are under way.
    queue: mpsc::UnboundedSender<Box<Visit>>,
}

type Visit = (RoutedRequest, Option<PlayerId>, Responder);

impl RemoteSockets {
    /// Each socket has a task, so that its requests keep their order and hold up no other's.
    pub(super) fn receive(
        &mut self,
        app: &Arc<App>,
        (outbox, socket): (&Arc<Outbox>, u64),
        (errand, player): (RoutedRequest, Option<PlayerId>),
        owe: impl FnOnce(&Arc<SocketHandle>) -> Responder,
    ) {
        let visitor = self.0.entry(socket).or_insert_with(|| {
            let peer = SocketHandle::standing_in_for(RemoteSocket { courier: Arc::clone(outbox) as _, socket });
            let (queue, visits) = mpsc::unbounded_channel();
            tokio::spawn(attend(Arc::clone(app), Arc::clone(&peer), visits));
            RemoteSocketProxy { peer, player, queue }
        });
        visitor.player = player.or(visitor.player);
        // This fails only as the runtime shuts down.
        let _ = visitor.queue.send(Box::new((errand, player, owe(&visitor.peer))));
    }

    pub(super) fn close(&mut self, socket: u64) {
        self.0.remove(&socket);
    }

    pub(super) fn stand_ins_of(&self, player: PlayerId) -> Vec<Arc<SocketHandle>> {
        self.0.values().filter(|it| it.player == Some(player)).map(|it| Arc::clone(&it.peer)).collect()
    }
}

async fn attend(app: Arc<App>, peer: Arc<SocketHandle>, mut visits: mpsc::UnboundedReceiver<Box<Visit>>) {
    // Kept, so that the record is read once.
    let mut known: Option<Arc<Player>> = None;
    while let Some(visit) = visits.recv().await {
        let serve = async {
            let (errand, player, responder) = *visit;
            if let Some(id) = player.filter(|_| known.is_none()) {
                match app.players.find(&app.store, id).await {
                    Ok(player) => known = Some(player),
                    Err(error) => return responder.answer(Err(error.into())),
                }
            }
            errand.deliver(&app, known.clone(), responder).await;
        };
        Box::pin(catch_panic("another node's request", serve)).await;
    }
    Box::pin(rooms::leave_all(&app, &peer)).await;
}
