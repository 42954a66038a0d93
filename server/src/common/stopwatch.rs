//! The arithmetic behind the uptime: a stopwatch that leaves out the time in which the server could not serve a move.
//!
//! The current time is an argument, so that the simulation can run this same code in virtual time.

use std::time::Duration;

use tokio::time::Instant;

use super::constants::{LONG_STALL, STALL};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch {
    /// The reading when the stopwatch was last started or stopped.
    base: Duration,
    /// `None` while it is stopped.
    running_since: Option<Instant>,
    /// Set by [`Self::run_for`]: when the stopwatch stops by itself, and the reading that it then goes back to.
    expiry: Option<(Instant, Duration)>,
    /// When [`Self::tick`] was last called.
    ticked_at: Option<Instant>,
    /// When the commit that is in progress began.
    committing_since: Option<Instant>,
    /// The reading at which the last stall of [`LONG_STALL`] or more took place.
    last_long_stall: Option<Duration>,
}

impl Stopwatch {
    pub(crate) fn running_from(base: Duration, now: Instant) -> Self {
        let (expiry, ticked_at, committing_since, last_long_stall) = Default::default();
        Self { base, running_since: Some(now), expiry, ticked_at, committing_since, last_long_stall }
    }

    /// The time counted so far. Once a stall is detected, this goes back to what it was when the stall began.
    pub(crate) fn read(&self, now: Instant) -> Duration {
        match (self.expired(now), self.running_since) {
            (Some(reading), _) => reading,
            (None, Some(since)) => self.base + self.stalled_since(now).unwrap_or(now).saturating_duration_since(since),
            (None, None) => self.base,
        }
    }

    /// Whether it has been started and has not expired. A stall does not change this.
    pub(crate) fn is_running(&self, now: Instant) -> bool {
        self.running_since.is_some() && self.expired(now).is_none()
    }

    pub(crate) fn last_long_stall(&mut self, now: Instant) -> Option<Duration> {
        self.settle(now);
        self.last_long_stall
    }

    pub(crate) fn stop_at(&mut self, reading: Duration) {
        (self.base, self.running_since, self.expiry) = (reading, None, None);
    }

    pub(crate) fn resume(&mut self, now: Instant) {
        self.running_since.get_or_insert(now);
    }

    /// Lets it run for `time` more. If this is not called again by then, it goes back to its present reading and stops.
    pub(crate) fn run_for(&mut self, time: Duration, now: Instant) {
        self.settle(now);
        self.resume(now);
        self.expiry = Some((now + time, self.read(now)));
    }

    /// Notes that the process is running. After the first call, a gap of more than [`STALL`] between two is a stall.
    pub(crate) fn tick(&mut self, now: Instant) {
        self.settle(now);
        self.ticked_at = Some(now);
    }

    /// Notes that a commit of moves begins or ends. One that takes more than [`STALL`] is a stall.
    pub(crate) fn set_committing(&mut self, is_committing: bool, now: Instant) {
        self.settle(now);
        self.committing_since = is_committing.then_some(now);
    }

    fn expired(&self, now: Instant) -> Option<Duration> {
        self.expiry.filter(|&(due, _)| due <= now).map(|(_, reading)| reading)
    }

    fn stalled_since(&self, now: Instant) -> Option<Instant> {
        [self.ticked_at, self.committing_since].into_iter().flatten().min().filter(|&since| now - since > STALL)
    }

    /// Makes an expiry or a stall permanent, before the fields that show it are overwritten.
    fn settle(&mut self, now: Instant) {
        if let Some(reading) = self.expired(now) {
            self.stop_at(reading);
        }
        if let Some(since) = self.stalled_since(now) {
            (self.base, self.running_since) = (self.read(now), self.running_since.and(Some(now)));
            if now - since >= LONG_STALL {
                self.last_long_stall = Some(self.base);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started() -> (Stopwatch, impl Fn(u64) -> Instant) {
        let start = Instant::now();
        (Stopwatch::running_from(Duration::ZERO, start), move |ms| start + Duration::from_millis(ms))
    }

    #[test]
    fn time_after_the_last_renewal_does_not_count_if_the_next_is_overdue() {
        let ((mut watch, at), mut now, mut times) = (started(), 0, Vec::new());
        for pause in [500, 999, 1000, 60_000, 500] {
            watch.run_for(Duration::from_secs(1), at(now));
            now += pause;
            times.push((watch.read(at(now)).as_millis(), watch.is_running(at(now))));
        }
        assert_eq!(times, [(500, true), (1499, true), (1499, false), (1499, false), (1999, true)]);
    }

    #[test]
    fn a_frozen_process_counts_nothing_even_before_its_next_tick() {
        let (mut watch, at) = started();
        [0, 50, 250].into_iter().for_each(|ms| watch.tick(at(ms)));
        assert_eq!(watch.read(at(10_250)).as_millis(), 250);
        watch.tick(at(10_250));
        assert_eq!(watch.read(at(10_290)).as_millis(), 290);
        assert_eq!(watch.last_long_stall(at(10_290)), Some(Duration::from_millis(250)));
    }

    #[test]
    fn a_slow_commit_counts_nothing_and_a_quick_one_counts_in_full() {
        let (mut watch, at) = started();
        for (began, ended) in [(0, 150), (200, 900)] {
            watch.set_committing(true, at(began));
            (began..=ended).step_by(50).for_each(|ms| watch.tick(at(ms)));
            watch.set_committing(false, at(ended));
        }
        assert_eq!((watch.read(at(950)).as_millis(), watch.last_long_stall(at(950))), (250, None));
    }
}
