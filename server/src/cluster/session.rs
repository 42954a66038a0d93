//! All the state that this node keeps about one other node.

use std::collections::HashMap;
use std::sync::Arc;

use oxo_protocol::{PlayerId, RoomId};
use oxo_rules::VariantSet;
use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};

use super::forwarded::Forwarded;
use super::message::{NodeMessage, owner_unreachable};
use super::outbox::Outbox;
use super::remote_sockets::RemoteSockets;
use crate::outbound::SocketId;
use crate::players::Connectivity;
use crate::routing::{Envelope, QueueCounts, RoomRequest, RoutedRequest};
use crate::store::NodeId;

/// A session is valid only while no message between the two nodes is lost. After a loss both drop theirs whole and
/// start a new one, which is simpler than working out what was missed.
pub(super) struct NodeSession {
    pub node: NodeId,
    pub outbox: Arc<Outbox>,
    /// This node's requests to the other. `None` once the session has ended.
    pub forwarded: Mutex<Option<Forwarded>>,
    /// The other node's sockets that have sent requests to this one.
    pub remote_sockets: Mutex<RemoteSockets>,
    /// The players who are connected to the other node.
    pub players: Mutex<HashMap<PlayerId, Connectivity>>,
    /// What the other node last reported of its matchmaker.
    pub queue_counts: Mutex<QueueCounts>,
}

impl NodeSession {
    pub(super) fn new(node: NodeId, has_outgoing: &Arc<Notify>) -> Arc<Self> {
        Arc::new(Self {
            node,
            outbox: Arc::new(Outbox::new(Arc::clone(has_outgoing))),
            forwarded: Mutex::new(Some(Forwarded::default())),
            remote_sockets: Mutex::default(),
            players: Mutex::default(),
            queue_counts: Mutex::default(),
        })
    }

    /// Sends an envelope to an actor that the other node owns.
    pub(super) fn forward(&self, envelope: Envelope) {
        // Locked until the message is queued, so that `socket_closed` cannot overtake a request of the same socket.
        let mut forwarded = self.forwarded.lock();
        match (envelope, &mut *forwarded) {
            // A request from a closed socket is refused, as the other node would keep a proxy for it for ever.
            (Envelope::Request { request, player, responder }, Some(forwarded)) if responder.socket().is_open() => {
                let (socket, id, player_id) = (responder.socket().id, responder.id(), player.as_ref().map(|it| it.id));
                let round_trip_ms = responder.socket().round_trip_ms().try_into().ok();
                let is_action =
                    matches!(request, RoutedRequest::Room(_, RoomRequest::Act { .. } | RoomRequest::Forfeit { .. }));
                let variants = if is_action { VariantSet::default() } else { responder.socket().variants() };
                let ticket = forwarded.add_request(&request, player, responder);
                self.outbox.push(NodeMessage::Request {
                    socket,
                    ticket,
                    id,
                    player: player_id,
                    request,
                    round_trip_ms,
                    variants,
                });
            }
            (request @ Envelope::Request { .. }, _) => request.refuse(owner_unreachable()),
            (Envelope::Adjudicate(room, adjudication), _) => {
                self.outbox.push(NodeMessage::Adjudicate { room, adjudication })
            }
            (Envelope::WakeTournament(tournament), _) => self.outbox.push(NodeMessage::WakeTournament { tournament }),
            // The owner started the room's actor when it claimed the room, and watches its deadlines itself.
            (Envelope::WakeRoom(_) | Envelope::WakeNewRoom(_), _) => {}
        }
    }

    /// Resolves once the other node has read every earlier message, or the session has ended.
    pub(super) fn flush(&self) -> oneshot::Receiver<()> {
        let (done, flushed) = oneshot::channel();
        if let Some(forwarded) = &mut *self.forwarded.lock() {
            self.outbox.push(NodeMessage::Echo { ticket: forwarded.add_echo(done) });
        }
        flushed
    }

    /// Forgets a local socket that has closed, and tells the other node if that knows of it.
    pub(super) fn socket_closed(&self, socket: SocketId, rooms: &[RoomId]) {
        if self.forwarded.lock().as_mut().is_some_and(|forwarded| forwarded.remove_socket(socket, rooms)) {
            self.outbox.push(NodeMessage::SocketClosed { socket });
        }
    }

    /// Whether a local socket is in `room`, which the other node owns.
    pub(super) fn has_socket_in(&self, room: RoomId) -> bool {
        self.forwarded.lock().as_ref().is_some_and(|forwarded| forwarded.has_socket_in(room))
    }

    /// Ends the session, which takes the other node's sockets out of this node's rooms. Returns what was forwarded, so
    /// that the caller can renew the subscriptions in it.
    pub(super) fn end(&self) -> Forwarded {
        self.outbox.close();
        drop(std::mem::take(&mut *self.remote_sockets.lock()));
        self.forwarded.lock().take().unwrap_or_default()
    }
}
