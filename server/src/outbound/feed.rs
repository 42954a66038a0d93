//! Publishes a changing view, such as the lobby or a tournament, to the sockets that follow it.

use std::sync::{Arc, Weak};

use oxo_protocol::{Reply, ServerMessage};

use super::frame;
use super::responder::Responder;
use super::socket_handle::SocketHandle;
use crate::common::constants::{FEED_BYTES_PER_SECOND, FEED_INTERVAL};
use crate::common::uptime::Uptime;

/// The followers of one view. The view is sent whole, and only when it has changed.
#[derive(Default)]
pub(crate) struct Feed {
    followers: Vec<Weak<SocketHandle>>,
    /// The view that every follower has, or `None` if they may have different ones.
    last_sent: Option<Reply>,
    /// Nothing is published before this time.
    next_publish: Uptime,
}

impl Feed {
    /// Answers a request with `view`. If `follow` is given, it also subscribes or unsubscribes the socket.
    pub(crate) fn answer(&mut self, view: Reply, follow: Option<bool>, responder: Responder) {
        let socket = Arc::downgrade(responder.socket());
        if let Some(follow) = follow {
            self.followers.retain(|other| !other.ptr_eq(&socket));
            self.followers.extend(follow.then(|| socket.clone()));
        }
        match self.followers.as_slice() {
            [only] if only.ptr_eq(&socket) => self.last_sent = Some(view.clone()),
            all => _ = self.last_sent.take_if(|sent| *sent != view && all.iter().any(|it| it.ptr_eq(&socket))),
        }
        responder.answer(Ok(view));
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
            self.followers.iter().filter_map(Weak::upgrade).for_each(|socket| socket.send(frame.clone()));
            self.next_publish.0 += frame.len() as u64 * 1000 / FEED_BYTES_PER_SECOND;
        }
    }
}
