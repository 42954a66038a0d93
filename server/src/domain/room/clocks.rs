//! Each seat's time. At most one clock runs.

use std::time::Duration;

use oxo_rules::Seat;

use super::event::TimeControl;
use crate::common::uptime::Uptime;

const MIN_LEFT_AFTER_UNDO_MS: u64 = 1000;

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Clocks {
    control: TimeControl,
    /// For the running clock, as of when it started.
    remaining_ms: Vec<u64>,
    running: Option<(Seat, Uptime)>,
}

impl Clocks {
    pub(super) fn new(control: TimeControl, players: u8) -> Self {
        let remaining_ms = vec![control.initial_ms; players.into()];
        Self { control, remaining_ms, running: None }
    }

    /// Charges the clock that was running, and runs that of `seat`, if any.
    pub(super) fn switch_to(&mut self, seat: Option<Seat>, now: Uptime) {
        if let Some((running, _)) = self.running {
            self.remaining_ms[running.index()] = self.remaining(running, now);
        }
        self.running = seat.map(|seat| (seat, now));
    }

    pub(super) fn credit_move(&mut self, seat: Seat) {
        let TimeControl { initial_ms, increment_ms, per_move } = self.control;
        let remaining = &mut self.remaining_ms[seat.index()];
        *remaining = if per_move { initial_ms } else { *remaining + increment_ms };
    }

    /// The increment may have been spent already, so this leaves the seat a moment to move in.
    pub(super) fn take_back_increment(&mut self, seat: Seat) {
        let remaining = &mut self.remaining_ms[seat.index()];
        *remaining = remaining.saturating_sub(self.control.increment_ms).max(MIN_LEFT_AFTER_UNDO_MS.min(*remaining));
    }

    pub(super) fn deadline(&self) -> Option<Uptime> {
        self.running.map(|(seat, since)| since + Duration::from_millis(self.remaining_ms[seat.index()]))
    }

    pub(super) fn read(&self, now: Uptime) -> Vec<u64> {
        Seat::all().take(self.remaining_ms.len()).map(|seat| self.remaining(seat, now)).collect()
    }

    fn remaining(&self, seat: Seat, now: Uptime) -> u64 {
        let used = self.running.filter(|&(running, _)| running == seat).map_or(0, |(_, since)| now.millis_after(since));
        self.remaining_ms[seat.index()].saturating_sub(used)
    }
}
