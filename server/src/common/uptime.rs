//! Uptime, the time base of all game clocks. It passes only while the server runs and its store can commit moves.
//!
//! The store saves the uptime regularly, and a restarted server counts on from the saved value. So downtime is charged
//! to no player, rooms need no code for it, and changing the system's clock affects no game.

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use tokio::time::Instant;

/// Milliseconds for which this database has been served, over all restarts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
pub(crate) struct Uptime(pub u64);

impl Uptime {
    /// The milliseconds since `earlier`, or zero if `earlier` is in fact later.
    pub(crate) fn millis_after(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }

    pub(crate) fn shifted(self, millis: i64) -> Self {
        Self(self.0.saturating_add_signed(millis))
    }
}

impl std::ops::Add<Duration> for Uptime {
    type Output = Self;

    fn add(self, later: Duration) -> Self {
        Self(self.0.saturating_add(later.as_millis().try_into().unwrap_or(u64::MAX)))
    }
}

/// The source of [`Uptime`], which works like a stopwatch. Its clones share one reading.
#[derive(Clone, Debug)]
pub(crate) struct UptimeClock(Arc<Mutex<Reading>>);

#[derive(Clone, Copy, Debug)]
struct Reading {
    /// The uptime when the clock was last started or stopped.
    base: Uptime,
    /// `None` while the clock is stopped.
    running_since: Option<Instant>,
    /// Set by [`UptimeClock::run_for`]: when the clock stops by itself, and the uptime that it then goes back to.
    expiry: Option<(Instant, Uptime)>,
}

impl Reading {
    fn stopped(base: Uptime) -> Self {
        Self { base, running_since: None, expiry: None }
    }

    /// This reading, or a stopped one if it has expired by `now`.
    fn at(self, now: Instant) -> Self {
        self.expiry.filter(|&(due, _)| due <= now).map_or(self, |(_, base)| Self::stopped(base))
    }

    fn time(self, now: Instant) -> Uptime {
        let Self { base, running_since, .. } = self.at(now);
        base + running_since.map(|since| now - since).unwrap_or_default()
    }
}

impl UptimeClock {
    pub(crate) fn counting_from(base: Uptime) -> Self {
        Self(Arc::new(Mutex::new(Reading { base, running_since: Some(Instant::now()), expiry: None })))
    }

    pub(crate) fn now(&self) -> Uptime {
        self.0.lock().time(Instant::now())
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.lock().at(Instant::now()).running_since.is_some()
    }

    /// Stops the clock at `time`, which may be a little in the past.
    pub(crate) fn stop_at(&self, time: Uptime) {
        *self.0.lock() = Reading::stopped(time);
    }

    /// Starts the clock again if it is stopped.
    pub(crate) fn resume(&self) {
        self.0.lock().running_since.get_or_insert_with(Instant::now);
    }

    /// Lets the clock run for `time` more. If this is not called again by then, the clock goes back to its present
    /// reading and stops. A cluster node calls this as it renews its lease, so a node that is cut off charges nobody.
    pub(crate) fn run_for(&self, time: Duration) {
        let (mut reading, now) = (self.0.lock(), Instant::now());
        *reading = reading.at(now);
        reading.running_since.get_or_insert(now);
        reading.expiry = Some((now + time, reading.time(now)));
    }

    /// Sleeps until the clock should reach `time`. If the clock stops meanwhile, the sleep ends before that uptime.
    pub(crate) fn sleep_until(&self, time: Uptime) -> tokio::time::Sleep {
        tokio::time::sleep(Duration::from_millis(time.millis_after(self.now())))
    }
}

/// The wall-clock time in milliseconds since 1970. It is for dates that people read, and for things that must also
/// expire while the server is down.
pub(crate) fn wall_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}

/// The time since the wall-clock time `ms`, or zero if the system's clock has been set back past it.
pub(crate) fn time_since(ms: i64) -> Duration {
    Duration::from_millis(wall_ms().saturating_sub(ms).try_into().unwrap_or_default())
}

#[cfg(test)]
#[tokio::test(start_paused = true)]
async fn time_after_the_last_renewal_does_not_count_if_the_next_is_overdue() {
    let (clock, mut times) = (UptimeClock::counting_from(Uptime(0)), Vec::new());
    for pause in [500, 999, 1000, 60_000, 500] {
        clock.run_for(Duration::from_secs(1));
        tokio::time::advance(Duration::from_millis(pause)).await;
        times.push((clock.now().0, clock.is_running()));
    }
    assert_eq!(times, [(500, true), (1499, true), (1499, false), (1499, false), (1999, true)]);
}
