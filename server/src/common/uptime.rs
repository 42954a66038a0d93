//! Uptime, the time base of all game clocks. It passes only while the server runs and its store can commit moves.
//!
//! The store saves the uptime regularly, and a restarted server counts on from the saved value. A stall, such as a
//! frozen process or a stuck disk, is left out too. So downtime is charged to no player, and changing the system's
//! clock affects no game.

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::constants::STALL_TICK;
use super::stopwatch::Stopwatch;

/// Milliseconds for which this database has been served, over all restarts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug, Serialize, Deserialize)]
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

/// The source of [`Uptime`]. Its clones share one [`Stopwatch`].
#[derive(Clone, Debug)]
pub(crate) struct UptimeClock(Arc<Mutex<Stopwatch>>);

impl UptimeClock {
    pub(crate) fn counting_from(base: Uptime) -> Self {
        Self(Arc::new(Mutex::new(Stopwatch::running_from(Duration::from_millis(base.0), Instant::now()))))
    }

    pub(crate) fn now(&self) -> Uptime {
        Uptime(0) + self.0.lock().read(Instant::now())
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.lock().is_running(Instant::now())
    }

    /// Stops the clock at `time`, which may be a little in the past.
    pub(crate) fn stop_at(&self, time: Uptime) {
        self.0.lock().stop_at(Duration::from_millis(time.0));
    }

    /// Starts the clock again if it is stopped.
    pub(crate) fn resume(&self) {
        self.0.lock().resume(Instant::now());
    }

    /// Lets the clock run for `time` more. If this is not called again by then, the clock goes back to its present
    /// reading and stops. A cluster node calls this as it renews its lease, so a node that is cut off charges nobody.
    pub(crate) fn run_for(&self, time: Duration) {
        self.0.lock().run_for(time, Instant::now());
    }

    /// Notes that a commit of moves begins or ends. Nobody can move while one is stuck, so that time is not counted.
    pub(crate) fn set_committing(&self, is_committing: bool) {
        self.0.lock().set_committing(is_committing, Instant::now());
    }

    /// Ticks for ever, so that the time in which the process is frozen or starved is not counted.
    pub(crate) async fn detect_stalls(self) {
        loop {
            self.0.lock().tick(Instant::now());
            tokio::time::sleep(STALL_TICK).await;
        }
    }

    /// The uptime of the last stall that was long enough for clients to give up their sockets.
    pub(crate) fn last_long_stall(&self) -> Option<Uptime> {
        self.0.lock().last_long_stall(Instant::now()).map(|reading| Uptime(0) + reading)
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
