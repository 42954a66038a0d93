//! Sends the changes in a view to the followers that have asked for patches.

use std::cell::LazyCell;
use std::cmp::min_by_key;
use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use oxo_protocol::{Notice, Patch, Reply, ServerMessage};
use serde_json::Value;

use super::diff::diff;
use super::remote::Topic;
use super::socket_handle::SocketHandle;
use super::{Frame, frame};
use crate::common::constants::{FEED_INTERVAL, PATCH_BURST, PATCH_BYTES_PER_SECOND, PATCH_MAX_DELAY};
use crate::common::uptime::Uptime;

#[derive(Default)]
pub(super) struct PatchFeed {
    followers: Vec<Follower>,
    /// When all that has been sent would have arrived at the feed's bandwidth. A burst may run ahead of that.
    drained_at: Uptime,
    next_look: Uptime,
}

struct Follower {
    socket: Weak<SocketHandle>,
    /// The view that its next patch applies to, or `None` if it is to get a whole one.
    base: Option<Arc<Value>>,
}

impl PatchFeed {
    pub(super) fn add(&mut self, socket: Weak<SocketHandle>, view: &Reply) {
        self.followers.push(Follower { socket, base: Some(to_json(view)) });
    }

    pub(super) fn remove(&mut self, socket: &Weak<SocketHandle>) {
        self.followers.retain(|follower| !follower.socket.ptr_eq(socket));
    }

    /// Called when a socket gets `view` as the reply to some other request, and may show that in place of its base.
    pub(super) fn note_reply(&mut self, socket: &Weak<SocketHandle>, view: &Reply) {
        for follower in self.followers.iter_mut().filter(|follower| follower.socket.ptr_eq(socket)) {
            follower.base.take_if(|base| *base != to_json(view));
        }
    }

    pub(super) fn has_followers(&mut self) -> bool {
        self.followers.retain(|follower| follower.socket.strong_count() > 0);
        !self.followers.is_empty()
    }

    pub(super) fn is_due(&mut self, now: Uptime) -> bool {
        self.has_followers() && now >= self.next_look && now + PATCH_BURST >= self.drained_at
    }

    /// Followers that have the same base share one patch. They get the whole view if that is no longer.
    pub(super) fn publish(&mut self, topic: Topic, view: &Reply, now: Uptime) {
        // Most of the time nothing has changed, and then nothing is encoded.
        let whole = LazyCell::new(|| frame(&ServerMessage::Reply { reply: view.clone(), id: None }));
        let (json, mut patches) = (to_json(view), HashMap::new());
        for Follower { socket, base } in &mut self.followers {
            let message = match base.replace(Arc::clone(&json)) {
                None => Some(whole.clone()),
                Some(base) => {
                    let encode = || patch(topic, &base, &json).map(|it| min_by_key(whole.clone(), it, |it| it.len()));
                    patches.entry(Arc::as_ptr(&base)).or_insert_with(encode).clone()
                }
            };
            socket.upgrade().zip(message).into_iter().for_each(|(socket, message)| socket.send(message));
        }
        let longest = patches.values().flatten().map(|patch| patch.len()).max();
        let time_to_send = longest.map_or(Duration::ZERO, |sent| {
            let of_whole = PATCH_MAX_DELAY.mul_f64(sent as f64 / whole.len() as f64);
            Duration::from_secs_f64(sent as f64 / PATCH_BYTES_PER_SECOND).min(of_whole)
        });
        (self.drained_at, self.next_look) = (self.drained_at.max(now) + time_to_send, now + FEED_INTERVAL / 2);
    }
}

/// It is `None` if nothing has changed.
fn patch(topic: Topic, base: &Value, view: &Value) -> Option<Frame> {
    let tournament = if let Topic::Tournament(id) = topic { Some(id) } else { None };
    let operations = Some(diff("", base, view)).filter(|it| !it.is_empty())?;
    Some(frame(&ServerMessage::Notice(Notice::Patch(Patch::new(tournament, operations)))))
}

fn to_json(view: &Reply) -> Arc<Value> {
    Arc::new(serde_json::to_value(view).expect("every key is a string"))
}
