//! The time that rooms live by, which passes only while the server runs and its store takes moves.
//!
//! The store keeps a heartbeat of it, and a restarted server counts on from there. So downtime is charged to nobody,
//! no room has to know that there was any, and setting the system's clock costs no player a game.

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use tokio::time::Instant;

/// Milliseconds for which this database has been served, over all restarts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
pub(crate) struct Uptime(pub u64);

impl Uptime {
    /// Zero if `earlier` is later.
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

/// Clones are one clock.
#[derive(Clone, Debug)]
pub(crate) struct UptimeClock(Arc<Mutex<Reading>>);

#[derive(Clone, Copy, Debug)]
struct Reading {
    shown: Uptime,
    /// `None` while the clock stands still.
    running_since: Option<Instant>,
    /// When it stops unless it is told to run on, and the time that it then goes back to.
    lapse: Option<(Instant, Uptime)>,
}

impl Reading {
    fn stopped(shown: Uptime) -> Self {
        Self { shown, running_since: None, lapse: None }
    }

    fn at(self, now: Instant) -> Self {
        self.lapse.filter(|&(due, _)| due <= now).map_or(self, |(_, shown)| Self::stopped(shown))
    }

    fn time(self, now: Instant) -> Uptime {
        let Self { shown, running_since, .. } = self.at(now);
        shown + running_since.map(|since| now - since).unwrap_or_default()
    }
}

impl UptimeClock {
    pub(crate) fn counting_from(shown: Uptime) -> Self {
        Self(Arc::new(Mutex::new(Reading { shown, running_since: Some(Instant::now()), lapse: None })))
    }

    pub(crate) fn now(&self) -> Uptime {
        self.0.lock().time(Instant::now())
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.lock().at(Instant::now()).running_since.is_some()
    }

    /// Stops it at `time`, which may be a little in the past.
    pub(crate) fn stop_at(&self, time: Uptime) {
        *self.0.lock() = Reading::stopped(time);
    }

    pub(crate) fn go_on(&self) {
        self.0.lock().running_since.get_or_insert_with(Instant::now);
    }

    /// Lets it run for `time` from now. Unless this is called again by then, that time will not have counted.
    pub(crate) fn run_for(&self, time: Duration) {
        let (mut reading, now) = (self.0.lock(), Instant::now());
        *reading = reading.at(now);
        reading.running_since.get_or_insert(now);
        reading.lapse = Some((now + time, reading.time(now)));
    }

    /// Ends early if the clock stands still meanwhile.
    pub(crate) fn sleep_until(&self, time: Uptime) -> tokio::time::Sleep {
        tokio::time::sleep(Duration::from_millis(time.millis_after(self.now())))
    }
}

/// Milliseconds since 1970, for dates that people read and for what must expire while the server is down.
pub(crate) fn wall_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}

/// Zero if the system's clock has been set back past `ms`.
pub(crate) fn time_since(ms: i64) -> Duration {
    Duration::from_millis(wall_ms().saturating_sub(ms).try_into().unwrap_or_default())
}

#[cfg(test)]
#[tokio::test(start_paused = true)]
async fn time_after_the_last_beat_does_not_count_if_the_next_is_overdue() {
    let (clock, mut times) = (UptimeClock::counting_from(Uptime(0)), Vec::new());
    for pause in [500, 999, 1000, 60_000, 500] {
        clock.run_for(Duration::from_secs(1));
        tokio::time::advance(Duration::from_millis(pause)).await;
        times.push((clock.now().0, clock.is_running()));
    }
    assert_eq!(times, [(500, true), (1499, true), (1499, false), (1499, false), (1999, true)]);
}
