//! The time that rooms live by, which passes only while the server runs.
//!
//! The store keeps a heartbeat of it, and a restarted server counts on from there. So downtime is charged to nobody,
//! no room has to know that there was any, and setting the system's clock costs no player a game.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tokio::time::Instant;

/// Milliseconds for which this database has been served, over all restarts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
pub(crate) struct Uptime(pub u64);

impl Uptime {
    /// Zero if `earlier` is later.
    pub(crate) fn millis_after(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl std::ops::Add<Duration> for Uptime {
    type Output = Self;

    fn add(self, later: Duration) -> Self {
        Self(self.0.saturating_add(later.as_millis().try_into().unwrap_or(u64::MAX)))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct UptimeClock {
    started: Instant,
    at_start: Uptime,
}

impl UptimeClock {
    pub(crate) fn counting_from(at_start: Uptime) -> Self {
        Self { started: Instant::now(), at_start }
    }

    pub(crate) fn now(self) -> Uptime {
        self.at_start + self.started.elapsed()
    }

    /// When `time` comes, for a timer.
    pub(crate) fn instant_of(self, time: Uptime) -> Instant {
        self.started + Duration::from_millis(time.millis_after(self.at_start))
    }
}

/// Milliseconds since 1970, for dates that people read and for what must expire while the server is down.
pub(crate) fn wall_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
