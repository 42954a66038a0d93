//! Numbers the packets between two nodes, so that both notice a lost one and reset their session. It does no I/O.
//!
//! Each reset starts a new generation, and a node that sees a higher generation than its own resets too. A packet is
//! sent at every heartbeat even if it is empty, so the loss of the last packet of a burst is also noticed.

use std::time::Instant;

use crate::common::constants::NODE_SILENCE;
use crate::store::NodeId;

/// The start of a packet: these fields as four big-endian 64-bit numbers. A piece of the payload follows.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Header {
    pub from: NodeId,
    generation: u64,
    /// The packet's number within its generation, from 0.
    serial: u64,
    /// Whether the payload continues in the next packet.
    has_more: bool,
}

const HEADER_BYTES: usize = 32;

/// One end of the packet stream between two nodes.
pub(super) struct Sequencer {
    generation: u64,
    sent: u64,
    received: u64,
    heard_at: Instant,
    /// Set when the other node has timed out, until a packet comes from it again.
    is_down: bool,
    /// The start of a payload that was split over several packets.
    pieces: Vec<u8>,
}

#[derive(PartialEq, Default, Debug)]
pub(super) struct Received {
    /// Whether the session must be reset. If so, that comes before handling the payload.
    pub is_reset: bool,
    /// Whole messages. It is empty while a split payload is incomplete.
    pub payload: Vec<u8>,
}

impl Header {
    pub(super) fn read(packet: &[u8]) -> Option<(Self, &[u8])> {
        let (header, body) = packet.split_at_checked(HEADER_BYTES)?;
        let [from, generation, serial, has_more] =
            <[_; 4]>::try_from(header.as_chunks().0).ok()?.map(u64::from_be_bytes);
        Some((Self { from: NodeId(from.cast_signed()), generation, serial, has_more: has_more != 0 }, body))
    }
}

impl Sequencer {
    pub(super) fn new(now: Instant) -> Self {
        Self { generation: 0, sent: 0, received: 0, heard_at: now, is_down: false, pieces: Vec::new() }
    }

    /// Splits a payload into packets of at most `max_bytes`. An empty payload gives one packet.
    pub(super) fn pack(&mut self, from: NodeId, mut payload: &[u8], max_bytes: usize) -> Vec<Vec<u8>> {
        let mut packets = Vec::new();
        while packets.is_empty() || !payload.is_empty() {
            let piece;
            (piece, payload) = payload.split_at(payload.len().min(max_bytes.saturating_sub(HEADER_BYTES).max(1)));
            let header = [from.0.cast_unsigned(), self.generation, self.sent, (!payload.is_empty()).into()];
            packets.push([header.map(u64::to_be_bytes).as_flattened(), piece].concat());
            self.sent += 1;
        }
        packets
    }

    pub(super) fn receive(&mut self, header: Header, body: &[u8], now: Instant) -> Received {
        if header.generation < self.generation {
            return Received::default();
        }
        let is_reset = header.generation > self.generation;
        if is_reset {
            *self = Self { generation: header.generation, ..Self::new(now) };
        }
        // A gap is a lost packet. And while this end was down, it dropped the messages that it should have sent.
        if header.serial != self.received || self.is_down {
            *self = Self { generation: self.generation + 1, ..Self::new(now) };
            return Received { is_reset: true, payload: Vec::new() };
        }
        (self.received, self.heard_at) = (self.received + 1, now);
        self.pieces.extend_from_slice(body);
        Received { is_reset, payload: if header.has_more { Vec::new() } else { std::mem::take(&mut self.pieces) } }
    }

    /// Whether the other node has now been silent for too long. It returns true once, and starts a new generation.
    pub(super) fn times_out(&mut self, now: Instant) -> bool {
        let times_out = !self.is_down && now - self.heard_at >= NODE_SILENCE;
        if times_out {
            *self = Self { generation: self.generation + 1, is_down: true, ..Self::new(now) };
        }
        times_out
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use proptest::prelude::*;

    use super::*;

    /// One node. In each generation it sends the bytes 0, 1, 2 and so on, and expects the same from the other.
    struct End {
        sequencer: Sequencer,
        written: u8,
        read: u8,
        in_flight: VecDeque<Vec<u8>>,
    }

    impl End {
        fn write(&mut self, count: u8) {
            let payload = Vec::from_iter((self.written..self.written + count).filter(|_| !self.sequencer.is_down));
            self.written += payload.len() as u8;
            self.in_flight.extend(self.sequencer.pack(NodeId(1), &payload, HEADER_BYTES + 1));
        }

        fn read_from(&mut self, other: &mut Self, now: Instant) {
            let Some(packet) = other.in_flight.pop_front() else { return };
            let (header, body) = Header::read(&packet).unwrap();
            let Received { is_reset, payload } = self.sequencer.receive(header, body, now);
            if is_reset {
                (self.written, self.read) = (0, 0);
            }
            for byte in payload {
                assert_eq!(byte, self.read, "a byte was lost unnoticed");
                self.read += 1;
            }
        }
    }

    proptest! {
        #[test]
        fn whatever_is_lost_both_ends_come_to_one_generation_with_no_byte_missing(
            steps in prop::collection::vec((any::<bool>(), 0..8_u8), 0..100),
        ) {
            let mut now = Instant::now();
            let [mut one, mut other] = [0, 1].map(|_| End { sequencer: Sequencer::new(now), written: 0, read: 0, in_flight: VecDeque::new() });
            for (swap, step) in steps {
                if swap {
                    std::mem::swap(&mut one, &mut other);
                }
                match step {
                    0..3 => one.write(step),
                    3..6 => one.read_from(&mut other, now),
                    6 => drop(one.in_flight.pop_front()),
                    _ => {
                        now += NODE_SILENCE;
                        if one.sequencer.times_out(now) {
                            (one.written, one.read) = (0, 0);
                        }
                    }
                }
            }
            for _ in 0..8 {
                std::mem::swap(&mut one, &mut other);
                other.write(0);
                while !other.in_flight.is_empty() {
                    one.read_from(&mut other, now);
                }
            }
            prop_assert!(!one.sequencer.is_down && !other.sequencer.is_down);
            prop_assert_eq!((one.sequencer.generation, one.written, one.read), (other.sequencer.generation, other.read, other.written));
        }
    }
}
