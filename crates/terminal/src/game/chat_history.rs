//! Remembers which chat messages have been shown.

use std::collections::VecDeque;

use oxo_protocol::ChatLine;

/// How many messages are remembered. It must be at least as many as the server's `chat_log` holds.
const CAPACITY: usize = 200;

/// The latest chat messages that the user has seen. The server sends its log each time that the room is entered, as
/// after a reconnect, and only the messages that were missed are to be shown then.
#[derive(Default)]
pub(super) struct ChatHistory(VecDeque<ChatLine>);

impl ChatHistory {
    pub(super) fn add(&mut self, line: &ChatLine) {
        if self.0.len() == CAPACITY {
            self.0.pop_front();
        }
        self.0.push_back(line.clone());
    }

    /// Adds the messages of `log` that are new, and returns them.
    pub(super) fn add_missed<'a>(&mut self, log: &'a [ChatLine]) -> Vec<&'a ChatLine> {
        let mut unmatched = Vec::from_iter(&self.0);
        let is_new = |line: &&ChatLine| {
            let seen = unmatched.iter().position(|it| it.who.player == line.who.player && it.text == line.text);
            seen.map(|index| unmatched.remove(index)).is_none()
        };
        let missed = Vec::from_iter(log.iter().filter(is_new));
        missed.iter().for_each(|line| self.add(line));
        missed
    }
}
