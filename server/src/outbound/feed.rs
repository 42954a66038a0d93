//! A view that sockets can follow. It is sent whole, and only when it has changed.

use std::sync::{Arc, Weak};

use oxo_protocol::{Reply, ServerMessage};

use crate::common::constants::{FEED_BYTES_PER_SECOND, FEED_INTERVAL};
use crate::common::uptime::Uptime;
use crate::outbound::{Responder, SocketHandle, frame};

#[derive(Default)]
pub(crate) struct Feed {
    followers: Vec<Weak<SocketHandle>>,
    /// What every follower has, if they all have the same.
    shown: Option<Reply>,
    quiet_until: Uptime,
}

impl Feed {
    pub(crate) fn answer(&mut self, view: Reply, follow: Option<bool>, responder: Responder) {
        let peer = Arc::downgrade(responder.peer());
        if let Some(follow) = follow {
            self.followers.retain(|other| !other.ptr_eq(&peer));
            self.followers.extend(follow.then(|| peer.clone()));
        }
        match self.followers.as_slice() {
            [only] if only.ptr_eq(&peer) => self.shown = Some(view.clone()),
            all => _ = self.shown.take_if(|shown| *shown != view && all.iter().any(|it| it.ptr_eq(&peer))),
        }
        responder.answer(Ok(view));
    }

    pub(crate) fn has_followers(&mut self) -> bool {
        self.followers.retain(|peer| peer.strong_count() > 0);
        !self.followers.is_empty()
    }

    /// Whether it is worth making the view for [`Self::publish`].
    pub(crate) fn is_due(&mut self, now: Uptime) -> bool {
        self.has_followers() && now >= self.quiet_until
    }

    /// A large view goes out less often, so that it does not fill a phone's link.
    pub(crate) fn publish(&mut self, view: Reply, now: Uptime) {
        self.quiet_until = now + FEED_INTERVAL / 2;
        if self.shown.as_ref() != Some(&view) {
            let frame = frame(&ServerMessage::Reply { reply: self.shown.insert(view).clone(), id: None });
            self.followers.iter().filter_map(Weak::upgrade).for_each(|peer| peer.send(frame.clone()));
            self.quiet_until.0 += frame.len() as u64 * 1000 / FEED_BYTES_PER_SECOND;
        }
    }
}
