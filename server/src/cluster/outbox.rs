//! The queue of messages that wait to be sent to one other node.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::message::NodeMessage;
use crate::outbound::{RemoteSink, SocketMessage};

/// No other lock is taken while its own is held, so it is safe to push from under any lock.
pub(super) struct Outbox {
    /// `None` once the session has ended. It needs no bound, as the transport empties it without ever waiting.
    messages: Mutex<Option<Vec<NodeMessage>>>,
    /// Wakes the transport.
    has_outgoing: Arc<Notify>,
    /// When the other node's last packet arrived. It is kept here for that node's sockets, which hold only the outbox.
    heard_at: Mutex<Instant>,
}

impl Outbox {
    pub(super) fn new(has_outgoing: Arc<Notify>) -> Self {
        Self { messages: Mutex::new(Some(Vec::new())), has_outgoing, heard_at: Instant::now().into() }
    }

    pub(super) fn record_packet_received(&self) {
        *self.heard_at.lock() = Instant::now();
    }

    /// Queues a message, or drops it if the session has ended.
    pub(super) fn push(&self, message: NodeMessage) {
        let mut messages = self.messages.lock();
        let Some(messages) = &mut *messages else { return };
        match (messages.last_mut(), message) {
            // Chat and feeds send the same frame to many sockets in a row, and those are merged into one message.
            (
                Some(NodeMessage::ForSockets(SocketMessage::Frame { sockets, text, .. })),
                NodeMessage::ForSockets(SocketMessage::Frame { sockets: more, text: same, .. }),
            ) if *text == same => sockets.extend(more),
            (last, message) => {
                if last.is_none() {
                    self.has_outgoing.notify_one();
                }
                messages.push(message);
            }
        }
    }

    pub(super) fn take(&self) -> Vec<NodeMessage> {
        self.messages.lock().as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn close(&self) {
        *self.messages.lock() = None;
    }
}

impl RemoteSink for Outbox {
    fn send(&self, message: SocketMessage) {
        self.push(NodeMessage::ForSockets(message));
    }

    fn silence(&self) -> Duration {
        self.heard_at.lock().elapsed()
    }

    fn is_closed(&self) -> bool {
        self.messages.lock().is_none()
    }
}
