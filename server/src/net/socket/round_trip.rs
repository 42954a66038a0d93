//! Measures a socket's round trip with WebSocket pings, so that a room can refund it to the player's clock.
//!
//! Every WebSocket library answers pings by itself, so this works for any client. A ping goes out ahead of the reply
//! to a request, because the client is then reading. One that reached a busy bot would measure its thinking.

use std::time::{Duration, Instant};

use tokio_util::bytes::Bytes;

use crate::common::constants::ROUND_TRIP_INTERVAL;

/// Tells these pings from the empty ones that keep a socket alive. A pong repeats it.
const PAYLOAD: &[u8] = b"rtt";

#[derive(Default)]
pub(super) struct RoundTripProbe {
    /// Whether a request has arrived since the last write.
    is_reply_awaited: bool,
    last_sent: Option<Instant>,
    is_pong_awaited: bool,
}

impl RoundTripProbe {
    pub(super) fn request_received(&mut self) {
        self.is_reply_awaited = true;
    }

    /// The payload of a ping to send ahead of the next frames, if a measurement is due.
    pub(super) fn take_ping(&mut self) -> Option<Bytes> {
        let is_due = std::mem::take(&mut self.is_reply_awaited)
            && !self.is_pong_awaited
            && self.last_sent.is_none_or(|sent| sent.elapsed() >= ROUND_TRIP_INTERVAL);
        is_due.then(|| {
            (self.last_sent, self.is_pong_awaited) = (Some(Instant::now()), true);
            Bytes::from_static(PAYLOAD)
        })
    }

    /// The round trip, if this pong answers the last ping. Any other pong ends the wait for it, because a client may
    /// answer only the latest of several pings.
    pub(super) fn pong_received(&mut self, payload: &[u8]) -> Option<Duration> {
        let is_answer = std::mem::take(&mut self.is_pong_awaited) && payload == PAYLOAD;
        self.last_sent.filter(|_| is_answer).map(|sent| sent.elapsed())
    }
}
