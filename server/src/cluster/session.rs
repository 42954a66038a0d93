//! All that hangs on the letters to and from one other node. If a letter is lost, the whole is dropped for a new one.

use std::collections::HashMap;
use std::sync::Arc;

use oxo_protocol::{Handle, PlayerId, RoomId};
use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};

use super::forwarded::Senders;
use super::message::Letter;
use super::out_of_reach;
use super::outbox::Outbox;
use super::post::Post;
use super::remote_sockets::Visitors;
use crate::outbound::Peer;
use crate::players::Reach;
use crate::store::NodeId;

pub(super) struct Line {
    pub node: NodeId,
    pub outbox: Arc<Outbox>,
    /// `None` once the line has ended.
    pub senders: Mutex<Option<Senders>>,
    pub visitors: Mutex<Visitors>,
    /// Who is connected there.
    pub players: Mutex<HashMap<PlayerId, Reach>>,
    /// Of the matchmaker there: the bots that stay, and how many players seek.
    pub census: Mutex<(Vec<Handle>, usize)>,
}

impl Line {
    pub(super) fn new(node: NodeId, filled: &Arc<Notify>) -> Arc<Self> {
        Arc::new(Self {
            node,
            outbox: Arc::new(Outbox::new(Arc::clone(filled))),
            senders: Mutex::new(Some(Senders::default())),
            visitors: Mutex::default(),
            players: Mutex::default(),
            census: Mutex::default(),
        })
    }

    pub(super) fn send(&self, post: Post) {
        let mut senders = self.senders.lock();
        match (post, &mut *senders) {
            // A socket that has closed would never be forgotten there.
            (Post::Errand(errand, player, responder), Some(senders)) if responder.peer().is_open() => {
                let (socket, id, who) = (responder.peer().id, responder.id(), player.as_ref().map(|it| it.id));
                let ticket = senders.await_reply(&errand, player, responder);
                self.outbox.post(Letter::Request { socket, ticket, id, player: who, errand });
            }
            (Post::Letter(letter), _) => self.outbox.post(letter),
            (post, _) => post.refuse(out_of_reach()),
        }
    }

    /// The future ends when the other node has read all that went before, or the line has ended.
    pub(super) fn echo(&self) -> oneshot::Receiver<()> {
        let (heard, echo) = oneshot::channel();
        if let Some(senders) = &mut *self.senders.lock() {
            let ticket = senders.ticket();
            senders.echoes.insert(ticket, heard);
            self.outbox.post(Letter::Echo { ticket });
        }
        echo
    }

    pub(super) fn note_closed(&self, peer: &Peer, rooms: &[RoomId]) {
        if self.senders.lock().as_mut().is_some_and(|senders| senders.forget(peer.id, rooms)) {
            self.outbox.post(Letter::Closed { socket: peer.id });
        }
    }

    pub(super) fn is_in(&self, room: RoomId) -> bool {
        self.senders.lock().as_ref().is_some_and(|senders| senders.is_in(room))
    }

    /// The other node's sockets leave this one's rooms. When the result is dropped, what is owed gets `unavailable`.
    pub(super) fn end(&self) -> Senders {
        self.outbox.close();
        drop(std::mem::take(&mut *self.visitors.lock()));
        self.senders.lock().take().unwrap_or_default()
    }
}
