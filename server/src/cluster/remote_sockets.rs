//! Proxies for one other node's sockets, through which their requests reach this node's actors.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use oxo_protocol::{PlayerId, RequestId};
use oxo_rules::VariantSet;
use tokio::sync::mpsc;

use super::local_node::LocalNode;
use super::outbox::Outbox;
use crate::common::panics::catch_panic;
use crate::outbound::{RemoteSocket, Responder, SocketHandle, SocketId};
use crate::players::Player;
use crate::routing::{Envelope, RoutedRequest};

/// The proxies, by each socket's id on its own node.
#[derive(Default)]
pub(super) struct RemoteSockets(HashMap<SocketId, Proxy>);

/// One remote socket. It has a task of its own, so that its requests keep their order and delay no other socket's.
/// Dropping the proxy ends that task, which then takes the socket out of its rooms.
struct Proxy {
    handle: Arc<SocketHandle>,
    player: Option<PlayerId>,
    /// It needs no bound, because the socket's own node limits how many of its requests are in flight.
    queue: mpsc::UnboundedSender<Box<(RemoteRequest, Responder)>>,
}

/// A request as it arrives from another node.
pub(super) struct RemoteRequest {
    pub socket: SocketId,
    pub ticket: u64,
    pub id: Option<RequestId>,
    pub player: Option<PlayerId>,
    pub request: RoutedRequest,
    pub round_trip_ms: Option<NonZeroU32>,
    pub variants: VariantSet,
}

impl RemoteSockets {
    /// Queues a request for its socket's task. The reply will go to `outbox`.
    pub(super) fn receive(&mut self, local: &LocalNode, outbox: &Arc<Outbox>, request: RemoteRequest) {
        let proxy = self.0.entry(request.socket).or_insert_with(|| {
            let handle = SocketHandle::remote(RemoteSocket { node: outbox.clone(), id: request.socket });
            let (queue, requests) = mpsc::unbounded_channel();
            tokio::spawn(serve(local.clone(), Arc::clone(&handle), requests));
            Proxy { handle, player: None, queue }
        });
        proxy.player = request.player.or(proxy.player);
        proxy.handle.set_round_trip_ms(request.round_trip_ms.map_or(0, NonZeroU32::get));
        if !request.variants.is_empty() {
            proxy.handle.set_variants(request.variants);
        }
        let responder = Responder::for_node(&proxy.handle, request.id, request.ticket);
        // This fails only while the runtime shuts down.
        let _ = proxy.queue.send(Box::new((request, responder)));
    }

    pub(super) fn remove(&mut self, socket: SocketId) {
        self.0.remove(&socket);
    }

    pub(super) fn sockets_of(&self, player: PlayerId) -> Vec<Arc<SocketHandle>> {
        self.0.values().filter(|proxy| proxy.player == Some(player)).map(|proxy| Arc::clone(&proxy.handle)).collect()
    }
}

async fn serve(
    local: LocalNode,
    socket: Arc<SocketHandle>,
    mut requests: mpsc::UnboundedReceiver<Box<(RemoteRequest, Responder)>>,
) {
    // Holding the player keeps them in the cache, so their record is read only once.
    let mut known: Option<Arc<Player>> = None;
    while let Some(next) = requests.recv().await {
        let route = async {
            let (RemoteRequest { player, request, .. }, responder) = *next;
            if let Some(id) = player.filter(|_| known.is_none()) {
                match local.players.load(&local.store, id).await {
                    Ok(player) => known = Some(player),
                    Err(error) => return responder.answer(Err(error.into())),
                }
            }
            local.router.send(Envelope::Request { request, player: known.clone(), responder }).await;
        };
        Box::pin(catch_panic("another node's request", route)).await;
    }
    local.router.socket_closed(&socket).await;
}
