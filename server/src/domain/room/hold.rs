//! Holds a clock for a player who cannot be expected to move, for one of two reasons:
//!
//! - They have not been *shown* the game since it started or resumed. If they never come, they do not lose on time.
//! - They were *cut off* by a restart, a failover or a stall. If they are not back in time, their clock runs on.
//!
//! Players come and go without an event, because every event takes a sequence number. So a [`ClockHold`] is the one
//! part of a room that is stored beside its log. The time that it has excused enters the log as the `refund_ms` of the
//! event that ends the turn, so a replay needs only the log.

use std::ops::Range;
use std::time::Duration;

use oxo_rules::{Seat, SeatSet};
use serde::{Deserialize, Serialize};

use super::{PlayerKind, Room};
use crate::common::constants::{ARRIVAL_WAIT, HOSTED_GRACE, RETURN_GRACE, TOURNAMENT_ARRIVAL_WAIT};
use crate::common::uptime::Uptime;

/// Whom the current game waits for. It is stored as JSON, unless it is the default.
#[derive(Clone, PartialEq, Default, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClockHold {
    /// The seats whose players have not been shown the game since it started or resumed.
    unshown: Vec<Seat>,
    /// The seats whose players were cut off and are not back, each with the time for which its clock waits.
    cut_off: Vec<(Seat, Range<Uptime>)>,
    /// The time of the present turn that was excused by holds which have ended.
    refund_ms: u64,
}

impl ClockHold {
    /// Starts a new turn at `now`.
    pub(super) fn next_turn(&mut self, now: Uptime) {
        self.refund_ms = 0;
        self.cut_off.retain(|(_, wait)| now < wait.end);
    }
}

/// Changing the hold.
impl Room {
    pub(crate) fn hold(&self) -> &ClockHold {
        &self.current.hold
    }

    /// Puts back the hold that was stored with the log's last entry.
    pub(crate) fn restore_hold(&mut self, hold: ClockHold) {
        self.current.hold = hold;
    }

    /// Makes a game that has just started or resumed wait for every player who is not in `shown`.
    pub(crate) fn wait_for_all_but(&mut self, shown: SeatSet) {
        self.current.hold.unshown = (self.seats_that_can_be_absent() - self.hosted_seats() - shown).iter().collect();
    }

    /// Makes the clocks of these seats wait during `wait`, because the server has cut their players off.
    pub(crate) fn mark_cut_off(&mut self, seats: SeatSet, wait: Range<Uptime>) {
        if self.timed_turn().is_some() {
            self.mark_connected(seats, wait.start);
            let seats = seats & self.seats_that_can_be_absent();
            self.current.hold.cut_off.extend(seats.iter().map(|seat| (seat, wait.clone())));
        }
    }

    /// Ends the wait for these seats' players to reconnect.
    pub(crate) fn mark_connected(&mut self, seats: SeatSet, now: Uptime) {
        self.change_hold(now, |hold| hold.cut_off.retain(|&(seat, _)| !seats.contains(seat)));
    }

    /// Ends the wait for these seats' players to see the game.
    pub(crate) fn mark_shown(&mut self, seats: SeatSet, now: Uptime) {
        self.change_hold(now, |hold| hold.unshown.retain(|&seat| !seats.contains(seat)));
    }

    /// Makes a change that leaves the time which is excused up to `now` as it is.
    fn change_hold(&mut self, now: Uptime, change: impl FnOnce(&mut ClockHold)) {
        let before = self.excused_ms(now);
        change(&mut self.current.hold);
        self.current.hold.refund_ms += before.saturating_sub(self.excused_ms(now));
    }

    /// The server's own bots are never waited for.
    pub(super) fn seats_that_can_be_absent(&self) -> SeatSet {
        self.seats_where(|holder| holder.kind != PlayerKind::Computer)
    }
}

/// What the hold does to the running clock.
impl Room {
    pub(crate) fn has_been_shown(&self, seat: Seat) -> bool {
        !self.current.hold.unshown.contains(&seat)
    }

    /// How much of the present turn, up to `now`, is not charged to the player to move.
    pub(crate) fn excused_ms(&self, now: Uptime) -> u64 {
        let Some(seat) = self.timed_turn() else { return 0 };
        let (began, hold) = (self.current.turn_began, &self.current.hold);
        if !self.has_been_shown(seat) {
            return now.millis_after(began);
        }
        let waited = |wait: &Range<Uptime>| now.min(wait.end).millis_after(wait.start.max(began));
        hold.refund_ms + self.reconnect_wait(seat).map_or(0, waited)
    }

    /// If the clock of the seat to move is waiting for its player at `now`, when that wait ends.
    pub(crate) fn clock_waits_until(&self, now: Uptime) -> Option<Uptime> {
        let seat = self.timed_turn()?;
        if self.has_been_shown(seat) {
            self.reconnect_deadline(seat).filter(|&end| now < end)
        } else {
            self.next_deadline()
        }
    }

    /// The time at which the turn ends if its player does nothing: their clock reaches zero, or the wait for them to
    /// see the game is over.
    pub(crate) fn next_deadline(&self) -> Option<Uptime> {
        let (seat, began) = (self.timed_turn()?, self.current.turn_began);
        let time = self.current.clocks.as_ref()?.time_for_turn()?;
        if self.hosted_seats().contains(seat) {
            return Some(began + time + HOSTED_GRACE);
        }
        if self.has_been_shown(seat) {
            return Some(began + time + Duration::from_millis(self.excused_ms(Uptime(u64::MAX))));
        }
        let least_wait = match self.tournament() {
            Some(_) => TOURNAMENT_ARRIVAL_WAIT,
            // The game was paused, and the player may have planned to stay away for a while.
            None if self.seats_that_moved().contains(seat) => 2 * RETURN_GRACE,
            None => ARRIVAL_WAIT,
        };
        Some((began + time.max(least_wait)).max(self.reconnect_deadline(seat).unwrap_or_default()))
    }

    /// When the wait ends for a player who was cut off.
    pub(super) fn reconnect_deadline(&self, seat: Seat) -> Option<Uptime> {
        self.reconnect_wait(seat).map(|wait| wait.end)
    }

    fn reconnect_wait(&self, seat: Seat) -> Option<&Range<Uptime>> {
        self.current.hold.cut_off.iter().find(|(other, _)| *other == seat).map(|(_, wait)| wait)
    }

    /// The seat to move, if the game is running and has clocks.
    pub(crate) fn timed_turn(&self) -> Option<Seat> {
        self.settings.clock.and(self.running_turn())
    }
}
