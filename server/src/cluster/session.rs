//! All that hangs on the letters to and from one other node. If a letter is lost, the whole is dropped for a new one.

use std::collections::HashMap;
use std::sync::Arc;

use oxo_protocol::{Handle, PlayerId, RoomId};
use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};

use super::forwarded::Forwarded;
use super::message::NodeMessage;
use super::out_of_reach;
use super::outbox::Outbox;
use super::post::Outbound;
use super::remote_sockets::RemoteSockets;
use crate::outbound::SocketHandle;
use crate::players::Connectivity;
use crate::store::NodeId;

pub(super) struct NodeSession {
    pub node: NodeId,
    pub outbox: Arc<Outbox>,
    /// `None` once the line has ended.
    pub senders: Mutex<Option<Forwarded>>,
    pub visitors: Mutex<RemoteSockets>,
    /// Who is connected there.
    pub players: Mutex<HashMap<PlayerId, Connectivity>>,
    /// Of the matchmaker there: the bots that stay, and how many players seek.
    pub census: Mutex<(Vec<Handle>, usize)>,
}

impl NodeSession {
    pub(super) fn new(node: NodeId, filled: &Arc<Notify>) -> Arc<Self> {
        Arc::new(Self {
            node,
            outbox: Arc::new(Outbox::new(Arc::clone(filled))),
            senders: Mutex::new(Some(Forwarded::default())),
            visitors: Mutex::default(),
            players: Mutex::default(),
            census: Mutex::default(),
        })
    }

    pub(super) fn send(&self, post: Outbound) {
        let mut senders = self.senders.lock();
        match (post, &mut *senders) {
            // A socket that has closed would never be forgotten there.
            (Outbound::RoutedRequest(errand, player, responder), Some(senders)) if responder.peer().is_open() => {
                let (socket, id, who) = (responder.peer().id, responder.id(), player.as_ref().map(|it| it.id));
                let ticket = senders.await_reply(&errand, player, responder);
                self.outbox.post(NodeMessage::Request { socket, ticket, id, player: who, errand });
            }
            (Outbound::NodeMessage(letter), _) => self.outbox.post(letter),
            (post, _) => post.refuse(out_of_reach()),
        }
    }

    /// The future ends when the other node has read all that went before, or the line has ended.
    pub(super) fn echo(&self) -> oneshot::Receiver<()> {
        let (heard, echo) = oneshot::channel();
        if let Some(senders) = &mut *self.senders.lock() {
            let ticket = senders.ticket();
            senders.echoes.insert(ticket, heard);
            self.outbox.post(NodeMessage::Echo { ticket });
        }
        echo
    }

    pub(super) fn note_closed(&self, peer: &SocketHandle, rooms: &[RoomId]) {
        if self.senders.lock().as_mut().is_some_and(|senders| senders.forget(peer.id, rooms)) {
            self.outbox.post(NodeMessage::Closed { socket: peer.id });
        }
    }

    pub(super) fn is_in(&self, room: RoomId) -> bool {
        self.senders.lock().as_ref().is_some_and(|senders| senders.is_in(room))
    }

    /// The other node's sockets leave this one's rooms. When the result is dropped, what is owed gets `unavailable`.
    pub(super) fn end(&self) -> Forwarded {
        self.outbox.close();
        drop(std::mem::take(&mut *self.visitors.lock()));
        self.senders.lock().take().unwrap_or_default()
    }
}
