//! The letters that wait for one other node.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::message::NodeMessage;
use crate::outbound::{RemoteSink, SocketMessage};

/// No other lock is taken under its own, so anyone may post at any time.
pub(super) struct Outbox {
    /// `None` once the line has ended. It needs no bound, as the post office empties it without ever waiting.
    letters: Mutex<Option<Vec<NodeMessage>>>,
    filled: Arc<Notify>,
}

impl Outbox {
    pub(super) fn new(filled: Arc<Notify>) -> Self {
        Self { letters: Mutex::new(Some(Vec::new())), filled }
    }

    pub(super) fn post(&self, letter: NodeMessage) {
        let mut letters = self.letters.lock();
        let Some(letters) = &mut *letters else { return };
        match (letters.last_mut(), letter) {
            // The same words for many sockets, as chat and feeds have them.
            (
                Some(NodeMessage::SocketMessage(SocketMessage::Frame { sockets, text })),
                NodeMessage::SocketMessage(SocketMessage::Frame { sockets: more, text: same }),
            ) if *text == same => sockets.extend(more),
            (last, letter) => {
                last.is_none().then(|| self.filled.notify_one());
                letters.push(letter);
            }
        }
    }

    pub(super) fn take(&self) -> Vec<NodeMessage> {
        self.letters.lock().as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn close(&self) {
        *self.letters.lock() = None;
    }
}

impl RemoteSink for Outbox {
    fn carry(&self, parcel: SocketMessage) {
        self.post(NodeMessage::SocketMessage(parcel));
    }
}
