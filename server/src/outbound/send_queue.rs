//! The frames that wait to be written to one socket, and the rule for when its client is too far behind.

use super::Frame;
use super::remote::Topic;
use crate::common::constants::SEND_QUEUE_BYTES;

/// What the socket's task takes from the queue for one write.
#[derive(Default)]
pub(crate) struct Outgoing {
    pub frames: Vec<Frame>,
    pub has_ping: bool,
}

#[derive(Default)]
pub(super) struct SendQueue {
    outgoing: Outgoing,
    /// The size of the queued frames, apart from the views.
    bytes: usize,
    /// The queued views, at most one for each topic. Each is in `outgoing` too.
    views: Vec<(Topic, Frame)>,
    /// Once this is set nothing more is queued, so that no frame is sent after a dropped one.
    has_overflowed: bool,
}

/// The error for a client that is too far behind.
pub(super) struct Overflow;

impl SendQueue {
    pub(super) fn is_empty(&self) -> bool {
        self.outgoing.frames.is_empty() && !self.outgoing.has_ping
    }

    /// Queues a frame, unless the queue is over its limit already. So no single frame is too large.
    pub(super) fn push(&mut self, frame: Frame) -> Result<(), Overflow> {
        if self.has_overflowed || self.bytes > SEND_QUEUE_BYTES {
            *self = Self { has_overflowed: true, ..Self::default() };
            return Err(Overflow);
        }
        self.bytes += frame.len();
        self.outgoing.frames.push(frame);
        Ok(())
    }

    /// Queues a view in place of any unsent one of the same topic. A slow follower thus skips views, and never
    /// overflows with them.
    pub(super) fn push_view(&mut self, topic: Topic, frame: Frame) {
        if !self.has_overflowed {
            for (_, outdated) in self.views.extract_if(.., |(other, _)| *other == topic) {
                self.outgoing.frames.retain(|queued| queued.as_ptr() != outdated.as_ptr());
            }
            self.views.push((topic, frame.clone()));
            self.outgoing.frames.push(frame);
        }
    }

    pub(super) fn push_ping(&mut self) {
        self.outgoing.has_ping = true;
    }

    pub(super) fn take(&mut self) -> Outgoing {
        (self.bytes, self.views) = Default::default();
        std::mem::take(&mut self.outgoing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_replaces_the_unsent_one_and_stays_behind_earlier_replies() {
        let (mut queue, large) = (SendQueue::default(), || Frame::from("x".repeat(SEND_QUEUE_BYTES)));
        (0..3).for_each(|_| queue.push_view(Topic::Lobby, large()));
        assert!(queue.push("reply".into()).is_ok());
        queue.push_view(Topic::Lobby, String::from("latest").into());
        assert_eq!(queue.take().frames, ["reply", "latest"]);
    }

    #[test]
    fn nothing_is_sent_after_a_dropped_frame() {
        let mut queue = SendQueue::default();
        assert!(queue.push("x".repeat(2 * SEND_QUEUE_BYTES).into()).is_ok());
        assert!(queue.push("dropped".into()).is_err() && queue.take().frames.is_empty());
        assert!(queue.push("later".into()).is_err() && queue.is_empty());
    }
}
