//! What a program prints, kept within a bound however much that is.

use std::collections::VecDeque;

use crate::log::readable;

/// How much of one process's output is kept from its start.
const KEPT_BYTES: usize = 128 << 10;
/// How much is kept of the end of each turn's output, where a traceback would be.
const TAIL_BYTES: usize = 8 << 10;

#[derive(Default)]
pub(crate) struct Output {
    /// What has been kept, and not taken yet.
    kept: Vec<u8>,
    total_bytes: usize,
    tail: VecDeque<u8>,
}

impl Output {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        let room = KEPT_BYTES.saturating_sub(self.total_bytes);
        self.kept.extend(&bytes[..bytes.len().min(room)]);
        if (self.total_bytes..self.total_bytes + bytes.len()).contains(&KEPT_BYTES) {
            self.kept.extend(format!("\n[oxo: the output after {} KiB is left out]\n", KEPT_BYTES >> 10).bytes());
        }
        self.total_bytes += bytes.len();
        self.tail.extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    pub(crate) fn begin_turn(&mut self) {
        self.tail.clear();
    }

    /// The end of this turn's output.
    pub(crate) fn tail(&mut self) -> String {
        readable(self.tail.make_contiguous())
    }

    /// Takes what has been kept since the last call. If some was left out, a `fault` adds the end of the turn.
    pub(crate) fn take(&mut self, has_fault: bool) -> String {
        let tail = if has_fault && self.total_bytes > KEPT_BYTES { self.tail() } else { String::new() };
        readable(&std::mem::take(&mut self.kept)) + &tail
    }
}

#[cfg(test)]
#[test]
fn a_flood_is_cut_short_but_its_end_is_kept_for_a_fault() {
    let mut output = Output::default();
    (0..100_000).for_each(|number| output.push(format!("line {number}\x1b\n").as_bytes()));
    let text = output.take(true);
    assert!(text.starts_with("line 0\u{FFFD}\n") && text.ends_with("line 99999\u{FFFD}\n") && text.len() < 200_000);
    assert_eq!(text.matches("left out").count(), 1);
}
