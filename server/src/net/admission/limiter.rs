//! Rate limiting and concurrency limiting. The time is an argument, so the tests need no clock.
//!
//! Rates use the generic cell rate algorithm (GCRA), a token bucket that is stored as one instant: the time at which
//! the bucket will be full again. The `governor` crate has it too, but cannot check a limit without spending from it,
//! which the limits on guessing need.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use oxo_protocol::{ErrorCode, PlayerId, Refusal};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Address, Limit, Limits};
use crate::common::metrics::METRICS;

/// Whom a limit is counted for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Subject {
    Server,
    Address(Address),
    Player(PlayerId),
    /// A hash of the name that somebody signs in as, perhaps with their address.
    Login(u64),
}

type Key = (Limit, Subject);

pub(crate) struct Limiter {
    pub limits: Limits,
    /// For rates: when each bucket will be full again.
    full_at: DashMap<Key, Instant>,
    /// For counts: how many permits are out.
    held: Arc<DashMap<Key, u32>>,
    /// For counts that make a request wait instead of refusing it.
    turns: DashMap<Key, Arc<Semaphore>>,
}

/// One unit of a limited count, such as a connection. Dropping it releases it.
pub(crate) struct Permit(Key, Arc<DashMap<Key, u32>>);

/// One socket's rate of messages. It is kept in the socket's task, so counting a frame takes no lock.
pub(crate) struct SocketRate {
    full_at: Instant,
}

/// The error for a limit that has been reached.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Exceeded {
    pub limit: Limit,
    /// How long until a rate allows one more. `None` for a count, where waiting alone does not help.
    pub wait: Option<Duration>,
}

impl Limiter {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, full_at: DashMap::new(), held: Arc::default(), turns: DashMap::new() }
    }

    /// Whether a rate would allow one more use. It spends nothing.
    pub(crate) fn check(&self, limit: Limit, who: Subject, now: Instant) -> Result<(), Exceeded> {
        let Some(rate) = self.limits.rate(limit) else { return Ok(()) };
        spend_one(limit, rate, self.full_at.get(&(limit, who)).map_or(now, |it| *it), now).map(drop)
    }

    /// Spends one use of a rate. A use that is refused spends nothing.
    pub(crate) fn spend(&self, limit: Limit, who: Subject, now: Instant) -> Result<(), Exceeded> {
        let Some(rate) = self.limits.rate(limit) else { return Ok(()) };
        let mut full_at = self.full_at.entry((limit, who)).or_insert(now);
        spend_one(limit, rate, *full_at, now).map(|later| *full_at = later)
    }

    /// Gives back one use of a rate.
    pub(crate) fn refund(&self, limit: Limit, who: Subject) {
        if let (Some((count, time)), Some(mut full_at)) = (self.limits.rate(limit), self.full_at.get_mut(&(limit, who)))
        {
            *full_at -= time / count;
        }
    }

    /// Takes one permit of a count.
    pub(crate) fn acquire(&self, limit: Limit, who: Subject) -> Result<Permit, Exceeded> {
        let mut held = self.held.entry((limit, who)).or_default();
        if *held >= self.limits.count(limit) {
            return Err(Exceeded { limit, wait: None });
        }
        *held += 1;
        Ok(Permit((limit, who), Arc::clone(&self.held)))
    }

    /// Waits for one permit of a count, first come first served. Returns `None` at once if the limit is off.
    pub(crate) async fn wait_for(&self, limit: Limit, who: Subject) -> Option<OwnedSemaphorePermit> {
        let count = Some(self.limits.count(limit)).filter(|&count| count < u32::MAX)?;
        let turns =
            Arc::clone(&self.turns.entry((limit, who)).or_insert_with(|| Arc::new(Semaphore::new(count as usize))));
        turns.acquire_owned().await.ok()
    }

    /// Removes the buckets that are full and the semaphores that nobody uses, which are the same as none.
    pub(crate) fn sweep(&self, now: Instant) {
        self.full_at.retain(|_, full_at| *full_at > now);
        self.full_at.shrink_to_fit();
        self.turns.retain(|_, turns| Arc::strong_count(turns) > 1);
        self.turns.shrink_to_fit();
    }
}

/// Takes one use from a bucket that is full at `full_at`, and returns the time at which it is full after that.
fn spend_one(
    limit: Limit,
    (count, time): (u32, Duration),
    full_at: Instant,
    now: Instant,
) -> Result<Instant, Exceeded> {
    let later = full_at.max(now) + time / count;
    match later.duration_since(now).checked_sub(time).filter(|wait| !wait.is_zero()) {
        None => Ok(later),
        wait => Err(Exceeded { limit, wait }),
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.1.remove_if_mut(&self.0, |_, held| {
            *held -= 1;
            *held == 0
        });
    }
}

impl SocketRate {
    pub(crate) fn new(now: Instant) -> Self {
        Self { full_at: now }
    }

    /// Gives `refund` uses back, and spends one. Unlike the other rates it also counts refused uses, so that the wait
    /// measures the size of a flood.
    pub(crate) fn spend(&mut self, limits: &Limits, refund: u32, now: Instant) -> Result<(), Exceeded> {
        let Some(rate @ (count, time)) = limits.rate(Limit::SocketMessages) else { return Ok(()) };
        let full_at = now + self.full_at.duration_since(now).saturating_sub(time / count * refund);
        self.full_at = full_at + time / count;
        spend_one(Limit::SocketMessages, rate, full_at, now).map(drop)
    }
}

impl Exceeded {
    /// Counts the refusal in the metrics, and returns the sentence that explains it to the client.
    pub(crate) fn report(self) -> String {
        METRICS.limited.with_label_values(&[self.limit.name()]).inc();
        let advice = self.wait.map(|wait| format!(" Try again in {} s.", wait.as_secs() + 1));
        format!("Too many {}.{}", self.limit.description(), advice.unwrap_or_default())
    }
}

impl From<Exceeded> for Refusal {
    fn from(exceeded: Exceeded) -> Self {
        let mut refusal = Self::new(ErrorCode::RateLimited, exceeded.report());
        refusal.retry_in_ms = exceeded.wait.map(|wait| wait.as_millis() as u64 + 1);
        refusal
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limiter(setting: &str) -> Limiter {
        let mut limits = Limits::default();
        limits.set(setting.parse().unwrap());
        Limiter::new(limits)
    }

    #[test]
    fn a_rate_allows_a_burst_and_then_its_pace_and_is_forgotten_once_earned_back() {
        let (limiter, start) = (limiter("chat-per-player=3/3s"), Instant::now());
        let at = |ms| start + Duration::from_millis(ms);
        let spend = |ms| {
            limiter
                .spend(Limit::PlayerChat, Subject::Server, at(ms))
                .err()
                .and_then(|it| it.wait)
                .map(|it| it.as_millis())
        };
        assert_eq!(
            [0, 0, 0, 0, 400, 1000, 1000].map(spend),
            [None, None, None, Some(1000), Some(600), None, Some(1000)]
        );
        assert!((0..5).all(|_| limiter.check(Limit::PlayerChat, Subject::Server, at(2000)).is_ok()));
        limiter.sweep(at(3999));
        assert_eq!(limiter.full_at.len(), 1);
        limiter.sweep(at(4000));
        assert!(limiter.full_at.is_empty());
    }

    #[test]
    fn a_permit_is_released_when_it_is_dropped() {
        let limiter = limiter("connections=2");
        let acquire = || limiter.acquire(Limit::Connections, Subject::Server).ok();
        let permits = [acquire(), acquire(), acquire()];
        assert_eq!(permits.each_ref().map(Option::is_some), [true, true, false]);
        drop(permits);
        assert!(limiter.held.is_empty() && acquire().is_some());
    }
}
