//! The game clocks, one for each seat, as in chess. At most one runs at a time.

use std::time::Duration;

use oxo_rules::Seat;

use super::event::TimeControl;
use crate::common::uptime::Uptime;

/// An undo never takes a clock below this.
const MIN_LEFT_AFTER_UNDO_MS: u64 = 1000;

#[derive(Clone, PartialEq, Debug)]
pub(super) struct Clocks {
    control: TimeControl,
    /// Each seat's remaining time. For the running clock, it is the value from when that clock was started.
    remaining_ms: Vec<u64>,
    /// The seat whose clock is running, and when it was started.
    running: Option<(Seat, Uptime)>,
}

impl Clocks {
    pub(super) fn new(control: TimeControl, players: u8) -> Self {
        let remaining_ms = vec![control.initial_ms; players.into()];
        Self { control, remaining_ms, running: None }
    }

    /// Stops the running clock, deducting the time used, and starts the clock of `seat`, if there is one.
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

    /// Removes the increment that an undone move earned. The player may have spent it already, so they are left enough
    /// time to make a move.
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
