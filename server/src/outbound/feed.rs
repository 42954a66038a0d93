//! Publishes a changing view, such as the lobby or a tournament, to the sockets that follow it.

use std::sync::{Arc, Weak};
use std::time::Duration;

use oxo_protocol::{Reply, ServerMessage};

use super::frame;
use super::remote::Topic;
use super::socket_handle::SocketHandle;
use crate::common::constants::{FEED_BYTES_PER_SECOND, FEED_INTERVAL, FEED_MAX_DELAY};
use crate::common::uptime::Uptime;

/// The followers of one view. The view is sent whole, and only when it has changed.
pub(crate) struct Feed {
    topic: Topic,
    followers: Vec<Weak<SocketHandle>>,
    /// The view that every follower has, or `None` if they may have different ones.
    last_sent: Option<Reply>,
    /// Nothing is published before this time.
    next_publish: Uptime,
}

impl Feed {
    pub(crate) fn new(topic: Topic) -> Self {
        Self { topic, followers: Vec::new(), last_sent: None, next_publish: Uptime::default() }
    }

    /// Records that a socket's request is being answered with `view`. If `follow` is given, it also subscribes or
    /// unsubscribes the socket.
    pub(crate) fn record_reply(&mut self, view: &Reply, follow: Option<bool>, socket: &Arc<SocketHandle>) {
        let socket = Arc::downgrade(socket);
        if let Some(follow) = follow {
            self.followers.retain(|other| !other.ptr_eq(&socket));
            self.followers.extend(follow.then(|| socket.clone()));
        }
        match self.followers.as_slice() {
            [only] if only.ptr_eq(&socket) => self.last_sent = Some(view.clone()),
            all => _ = self.last_sent.take_if(|sent| all.iter().any(|it| it.ptr_eq(&socket)) && sent != view),
        }
    }

    pub(crate) fn has_followers(&mut self) -> bool {
        self.followers.retain(|socket| socket.strong_count() > 0);
        !self.followers.is_empty()
    }

    /// Whether it is time to call [`Self::publish`]. Callers ask first, because building a view has a cost.
    pub(crate) fn is_due(&mut self, now: Uptime) -> bool {
        self.has_followers() && now >= self.next_publish
    }

    /// Sends `view` to the followers if it has changed. A large view delays the next, to spare a phone's bandwidth.
    pub(crate) fn publish(&mut self, view: Reply, now: Uptime) {
        self.next_publish = now + FEED_INTERVAL / 2;
        if self.last_sent.as_ref() != Some(&view) {
            let frame = frame(&ServerMessage::Reply { reply: self.last_sent.insert(view).clone(), id: None });
            let sockets = self.followers.iter().filter_map(Weak::upgrade);
            sockets.for_each(|socket| socket.send_view(self.topic, frame.clone()));
            let time_to_send = Duration::from_millis(frame.len() as u64 * 1000 / FEED_BYTES_PER_SECOND);
            self.next_publish = self.next_publish + time_to_send.min(FEED_MAX_DELAY);
        }
    }
}
