//! Counting against the limits. Time is an argument.
//!
//! A rate is kept as one moment: when all that has been spent will have been earned back (the cell rate algorithm).
//! The usual library for that cannot look without spending, and the limits on guessing have to.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use oxo_protocol::{ErrorCode, PlayerId, Refusal};

use super::{Address, Limit, Limits};
use crate::common::metrics::METRICS;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Subject {
    Server,
    Address(Address),
    Player(PlayerId),
}

type Key = (Limit, Subject);

pub(crate) struct Limiter {
    pub limits: Limits,
    even_at: DashMap<Key, Instant>,
    held: Arc<DashMap<Key, u32>>,
}

/// One of a limited number of things, until it is dropped.
pub(crate) struct Permit(Key, Arc<DashMap<Key, u32>>);

/// One socket's own rate, which it can also earn back by playing.
pub(crate) struct Allowance {
    even_at: Instant,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Exceeded {
    pub limit: Limit,
    /// `None` for a count, which time does not lower.
    pub wait: Option<Duration>,
}

impl Limiter {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, even_at: DashMap::new(), held: Arc::default() }
    }

    /// Whether one more could be spent.
    pub(crate) fn check(&self, limit: Limit, who: Subject, now: Instant) -> Result<(), Exceeded> {
        let Some(rate) = self.limits.rate(limit) else { return Ok(()) };
        after_one(limit, rate, self.even_at.get(&(limit, who)).map_or(now, |it| *it), now).map(drop)
    }

    /// What is refused costs nothing.
    pub(crate) fn spend(&self, limit: Limit, who: Subject, now: Instant) -> Result<(), Exceeded> {
        let Some(rate) = self.limits.rate(limit) else { return Ok(()) };
        let mut even_at = self.even_at.entry((limit, who)).or_insert(now);
        after_one(limit, rate, *even_at, now).map(|later| *even_at = later)
    }

    pub(crate) fn take(&self, limit: Limit, who: Subject) -> Result<Permit, Exceeded> {
        let mut held = self.held.entry((limit, who)).or_default();
        if *held >= self.limits.count(limit) {
            return Err(Exceeded { limit, wait: None });
        }
        *held += 1;
        Ok(Permit((limit, who), Arc::clone(&self.held)))
    }

    /// Forgets those who have earned everything back.
    pub(crate) fn sweep(&self, now: Instant) {
        self.even_at.retain(|_, even_at| *even_at > now);
        self.even_at.shrink_to_fit();
    }
}

fn after_one(
    limit: Limit,
    (count, time): (u32, Duration),
    even_at: Instant,
    now: Instant,
) -> Result<Instant, Exceeded> {
    let later = even_at.max(now) + time / count;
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

impl Allowance {
    pub(crate) fn new(now: Instant) -> Self {
        Self { even_at: now }
    }

    /// Unlike other rates it counts what it refuses too, so that the wait shows how far a flood has gone.
    pub(crate) fn spend(&mut self, limits: &Limits, earned: u32, now: Instant) -> Result<(), Exceeded> {
        let Some(rate @ (count, time)) = limits.rate(Limit::SocketMessages) else { return Ok(()) };
        let even_at = now + self.even_at.duration_since(now).saturating_sub(time / count * earned);
        self.even_at = even_at + time / count;
        after_one(Limit::SocketMessages, rate, even_at, now).map(drop)
    }
}

impl Exceeded {
    /// Counts it, too.
    pub(crate) fn sentence(self) -> String {
        METRICS.limited.with_label_values(&[self.limit.name()]).inc();
        let advice = self.wait.map(|wait| format!(" Try again in {} s.", wait.as_secs() + 1));
        format!("Too many {}.{}", self.limit.what(), advice.unwrap_or_default())
    }
}

impl From<Exceeded> for Refusal {
    fn from(exceeded: Exceeded) -> Self {
        let mut refusal = Self::new(ErrorCode::RateLimited, exceeded.sentence());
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
        assert_eq!(limiter.even_at.len(), 1);
        limiter.sweep(at(4000));
        assert!(limiter.even_at.is_empty());
    }

    #[test]
    fn a_place_comes_free_when_it_is_dropped() {
        let limiter = limiter("connections=2");
        let take = || limiter.take(Limit::Connections, Subject::Server).ok();
        let places = [take(), take(), take()];
        assert_eq!(places.each_ref().map(Option::is_some), [true, true, false]);
        drop(places);
        assert!(limiter.held.is_empty() && take().is_some());
    }
}
