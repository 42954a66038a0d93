//! Numbering the packets between two nodes, so that both notice a loss and begin afresh together. No I/O.
//!
//! Each fresh beginning is a generation, and the greater one wins. A packet goes out at every beat even if it is empty,
//! so the loss of the last one that mattered is noticed too.

use std::time::Instant;

use crate::common::constants::NODE_SILENCE;
use crate::store::NodeId;

/// A packet is these as four 64-bit numbers, and then a piece of the letters.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Header {
    pub from: NodeId,
    generation: u64,
    serial: u64,
    /// The last letter goes on in the next packet.
    has_more: bool,
}

const HEADER_BYTES: usize = 32;

pub(super) struct Sequencer {
    generation: u64,
    sent: u64,
    received: u64,
    heard_at: Instant,
    /// It was given up for silence, and carries nothing until the other node is heard again.
    is_down: bool,
    pieces: Vec<u8>,
}

#[derive(PartialEq, Default, Debug)]
pub(super) struct Arrival {
    /// All that hung on the line is void. That comes before the letters.
    pub begins_afresh: bool,
    pub letters: Vec<u8>,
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

    /// At least one packet, and none larger than `most`.
    pub(super) fn pack(&mut self, from: NodeId, mut letters: &[u8], most: usize) -> Vec<Vec<u8>> {
        let mut packets = Vec::new();
        while packets.is_empty() || !letters.is_empty() {
            let piece;
            (piece, letters) = letters.split_at(letters.len().min(most.saturating_sub(HEADER_BYTES).max(1)));
            let header = [from.0.cast_unsigned(), self.generation, self.sent, (!letters.is_empty()).into()];
            packets.push([header.map(u64::to_be_bytes).as_flattened(), piece].concat());
            self.sent += 1;
        }
        packets
    }

    pub(super) fn receive(&mut self, header: Header, body: &[u8], now: Instant) -> Arrival {
        if header.generation < self.generation {
            return Arrival::default();
        }
        let begins_afresh = header.generation > self.generation;
        if begins_afresh {
            *self = Self { generation: header.generation, ..Self::new(now) };
        }
        // A link that was down has dropped its own letters.
        if header.serial != self.received || self.is_down {
            *self = Self { generation: self.generation + 1, ..Self::new(now) };
            return Arrival { begins_afresh: true, letters: Vec::new() };
        }
        (self.received, self.heard_at) = (self.received + 1, now);
        self.pieces.extend_from_slice(body);
        Arrival { begins_afresh, letters: if header.has_more { Vec::new() } else { std::mem::take(&mut self.pieces) } }
    }

    /// True once for each silence.
    pub(super) fn goes_down(&mut self, now: Instant) -> bool {
        let goes_down = !self.is_down && now - self.heard_at >= NODE_SILENCE;
        if goes_down {
            *self = Self { generation: self.generation + 1, is_down: true, ..Self::new(now) };
        }
        goes_down
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use proptest::prelude::*;

    use super::*;

    /// It numbers its letters from 0 in each generation, and expects the same of the other.
    struct End {
        link: Sequencer,
        written: u8,
        read: u8,
        on_the_way: VecDeque<Vec<u8>>,
    }

    impl End {
        fn write(&mut self, count: u8) {
            let letters = Vec::from_iter((self.written..self.written + count).filter(|_| !self.link.is_down));
            self.written += letters.len() as u8;
            self.on_the_way.extend(self.link.pack(NodeId(1), &letters, HEADER_BYTES + 1));
        }

        fn hear(&mut self, other: &mut Self, now: Instant) {
            let Some(packet) = other.on_the_way.pop_front() else { return };
            let (header, body) = Header::read(&packet).unwrap();
            let Arrival { begins_afresh, letters } = self.link.receive(header, body, now);
            if begins_afresh {
                (self.written, self.read) = (0, 0);
            }
            for letter in letters {
                assert_eq!(letter, self.read, "a letter was lost unnoticed");
                self.read += 1;
            }
        }
    }

    proptest! {
        #[test]
        fn whatever_is_lost_both_ends_come_to_one_generation_with_no_letter_missing(
            steps in prop::collection::vec((any::<bool>(), 0..8_u8), 0..100),
        ) {
            let mut now = Instant::now();
            let [mut one, mut other] = [0, 1].map(|_| End { link: Sequencer::new(now), written: 0, read: 0, on_the_way: VecDeque::new() });
            for (swap, step) in steps {
                if swap {
                    std::mem::swap(&mut one, &mut other);
                }
                match step {
                    0..3 => one.write(step),
                    3..6 => one.hear(&mut other, now),
                    6 => drop(one.on_the_way.pop_front()),
                    _ => {
                        now += NODE_SILENCE;
                        if one.link.goes_down(now) {
                            (one.written, one.read) = (0, 0);
                        }
                    }
                }
            }
            for _ in 0..8 {
                std::mem::swap(&mut one, &mut other);
                other.write(0);
                while !other.on_the_way.is_empty() {
                    one.hear(&mut other, now);
                }
            }
            prop_assert!(!one.link.is_down && !other.link.is_down);
            prop_assert_eq!((one.link.generation, one.written, one.read), (other.link.generation, other.read, other.written));
        }
    }
}
