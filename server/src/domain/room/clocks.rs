//! The game clocks, one for each seat, as in chess. At most one runs at a time.

use std::time::Duration;

use oxo_rules::Seat;

use super::event::TimeControl;
use crate::common::uptime::Uptime;

/// An undo of format 1 never takes a clock below this.
const MIN_LEFT_AFTER_UNDO_MS: u64 = 1000;

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Clocks {
    control: TimeControl,
    /// Each seat's remaining time. For the running clock, it is the value from when that clock was started.
    remaining_ms: Vec<u64>,
    /// The seat whose clock is running, and when it was started.
    running: Option<(Seat, Uptime)>,
    /// `remaining_ms` as it was when each position of the game arose, one after another, from the first on.
    history: Vec<u64>,
}

impl Clocks {
    pub(super) fn new(control: TimeControl, players: u8) -> Self {
        let remaining_ms = vec![control.initial_ms; players.into()];
        Self { control, history: remaining_ms.clone(), remaining_ms, running: None }
    }

    pub(super) fn start(&mut self, seat: Seat, now: Uptime) {
        self.running = Some((seat, now));
    }

    /// Stops the running clock, and deducts the time that it ran for, less `refund_ms`.
    pub(super) fn stop(&mut self, now: Uptime, refund_ms: u64) {
        if let Some((seat, _)) = self.running {
            self.remaining_ms[seat.index()] = self.remaining(seat, now, refund_ms);
        }
        self.running = None;
    }

    pub(super) fn credit_move(&mut self, seat: Seat) {
        let TimeControl { initial_ms, increment_ms, per_move } = self.control;
        let remaining = &mut self.remaining_ms[seat.index()];
        *remaining = if per_move { initial_ms } else { *remaining + increment_ms };
        self.history.extend(&self.remaining_ms);
    }

    /// A choice earns as much as a move. It cannot be undone alone, so it gets no place of its own in the history.
    pub(super) fn credit_choice(&mut self, seat: Seat) {
        self.history.truncate(self.history.len() - self.remaining_ms.len());
        self.credit_move(seat);
    }

    /// Sets every clock to what it showed before the last move was thought about.
    pub(super) fn restore_before_move(&mut self) {
        let seats = self.remaining_ms.len();
        self.history.truncate(self.history.len() - seats);
        self.remaining_ms.copy_from_slice(&self.history[self.history.len() - seats..]);
    }

    /// The undo of format 1, which only removes the increment that the move earned. The player may have spent it
    /// already, so they are left enough time to make a move.
    pub(super) fn take_back_increment(&mut self, seat: Seat) {
        let remaining = &mut self.remaining_ms[seat.index()];
        *remaining = remaining.saturating_sub(self.control.increment_ms).max(MIN_LEFT_AFTER_UNDO_MS.min(*remaining));
        self.history.truncate(self.history.len() - 2 * self.remaining_ms.len());
        self.history.extend(&self.remaining_ms);
    }

    /// The time that the running clock had when it was started.
    pub(super) fn time_for_turn(&self) -> Option<Duration> {
        self.running.map(|(seat, _)| Duration::from_millis(self.remaining_ms[seat.index()]))
    }

    /// Each seat's remaining time, if the running clock is not charged for `refund_ms` of its turn.
    pub(super) fn read(&self, now: Uptime, refund_ms: u64) -> Vec<u64> {
        Seat::all().take(self.remaining_ms.len()).map(|seat| self.remaining(seat, now, refund_ms)).collect()
    }

    fn remaining(&self, seat: Seat, now: Uptime, refund_ms: u64) -> u64 {
        let used = self.running.filter(|&(running, _)| running == seat).map_or(0, |(_, since)| now.millis_after(since));
        self.remaining_ms[seat.index()].saturating_sub(used.saturating_sub(refund_ms))
    }
}
