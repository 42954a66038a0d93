//! Sends the changes in a view to the followers that have asked for patches.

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

    /// Followers that have the same base share one patch.
    pub(super) fn publish(&mut self, topic: Topic, view: &Reply, now: Uptime) {
        let (json, whole) = (to_json(view), frame(&ServerMessage::Reply { reply: view.clone(), id: None }));
        let mut patches: Vec<(Arc<Value>, Option<Frame>)> = Vec::new();
        for Follower { socket, base } in &mut self.followers {
            let message = match base.replace(Arc::clone(&json)) {
                None => Some(whole.clone()),
                Some(base) => {
                    if !patches.iter().any(|(known, _)| Arc::ptr_eq(known, &base)) {
                        patches.push((Arc::clone(&base), message(topic, &base, &json, &whole)));
                    }
                    patches.iter().find(|(known, _)| Arc::ptr_eq(known, &base)).and_then(|(_, patch)| patch.clone())
                }
            };
            socket.upgrade().zip(message).into_iter().for_each(|(socket, message)| socket.send(message));
        }
        let sent = patches.iter().flat_map(|(_, patch)| patch).map(|patch| patch.len()).max().unwrap_or(0) as f64;
        let time_to_send = Duration::from_secs_f64(sent / PATCH_BYTES_PER_SECOND)
            .min(PATCH_MAX_DELAY.mul_f64(sent / whole.len() as f64));
        (self.drained_at, self.next_look) = (self.drained_at.max(now) + time_to_send, now + FEED_INTERVAL / 2);
    }
}

/// The patch, or the whole view if that is no longer. It is `None` if nothing has changed.
fn message(topic: Topic, base: &Value, view: &Value, whole: &Frame) -> Option<Frame> {
    let tournament = if let Topic::Tournament(id) = topic { Some(id) } else { None };
    let operations = Some(diff("", base, view)).filter(|it| !it.is_empty())?;
    let patch = frame(&ServerMessage::Notice(Notice::Patch(Patch::new(tournament, operations))));
    Some(if patch.len() < whole.len() { patch } else { whole.clone() })
}

fn to_json(view: &Reply) -> Arc<Value> {
    Arc::new(serde_json::to_value(view).expect("every key is a string"))
}
