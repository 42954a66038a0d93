//! Publishes a changing view, such as the lobby or a tournament, to the sockets that follow it.

use std::sync::{Arc, Weak};
use std::time::Duration;

use oxo_protocol::{Follow, Reply, ServerMessage};

use super::frame;
use super::patch_feed::PatchFeed;
use super::remote::Topic;
use super::socket_handle::SocketHandle;
use crate::common::constants::{FEED_BYTES_PER_SECOND, FEED_INTERVAL, FEED_MAX_DELAY};
use crate::common::uptime::Uptime;

/// The followers of one view. It is sent only when it has changed: whole, or as a patch to those that have asked.
pub(crate) struct Feed {
    topic: Topic,
    followers: Vec<Weak<SocketHandle>>,
    /// The view that every follower has, or `None` if they may have different ones.
    last_sent: Option<Reply>,
    /// Nothing is published before this time.
    next_publish: Uptime,
    patches: PatchFeed,
}

impl Feed {
    pub(crate) fn new(topic: Topic) -> Self {
        Self {
            topic,
            followers: Vec::new(),
            last_sent: None,
            next_publish: Uptime::default(),
            patches: PatchFeed::default(),
        }
    }

    /// Records that a socket's request is being answered with `view`. If `follow` is given, it also subscribes or
    /// unsubscribes the socket.
    pub(crate) fn record_reply(
        &mut self,
        view: &Reply,
        Follow { follow, patches, .. }: Follow,
        socket: &Arc<SocketHandle>,
    ) {
        let socket = Arc::downgrade(socket);
        if follow.is_some() {
            self.followers.retain(|other| !other.ptr_eq(&socket));
            self.patches.remove(&socket);
        }
        match follow {
            Some(true) if patches => self.patches.add(socket.clone(), view),
            Some(true) => self.followers.push(socket.clone()),
            _ => self.patches.note_reply(&socket, view),
        }
        match self.followers.as_slice() {
            [only] if only.ptr_eq(&socket) => self.last_sent = Some(view.clone()),
            all => _ = self.last_sent.take_if(|sent| all.iter().any(|it| it.ptr_eq(&socket)) && sent != view),
        }
    }

    pub(crate) fn has_followers(&mut self) -> bool {
        self.followers.retain(|socket| socket.strong_count() > 0);
        !self.followers.is_empty() || self.patches.has_followers()
    }

    /// Whether it is time to call [`Self::publish`]. Callers ask first, because building a view has a cost.
    pub(crate) fn is_due(&mut self, now: Uptime) -> bool {
        self.has_followers() && (self.is_whole_view_due(now) || self.patches.is_due(now))
    }

    fn is_whole_view_due(&self, now: Uptime) -> bool {
        !self.followers.is_empty() && now >= self.next_publish
    }

    /// Sends `view` to the followers for whom it is due, if it has changed.
    pub(crate) fn publish(&mut self, view: Reply, now: Uptime) {
        if self.patches.is_due(now) {
            self.patches.publish(self.topic, &view, now);
        }
        if self.is_whole_view_due(now) {
            self.publish_whole(view, now);
        }
    }

    /// A large view delays the next, to spare a phone's bandwidth.
    fn publish_whole(&mut self, view: Reply, now: Uptime) {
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
