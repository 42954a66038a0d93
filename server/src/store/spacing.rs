//! Delays a busy node's commits a little, so that more moves share each. That halves PostgreSQL's work.
//!
//! It pays only while new moves keep coming. A few bots that answer at once are all waiting for the commit, and a delay
//! would only slow them down. So the delays stop for a while when several in a row have been of no use.

use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

/// The most that a commit is delayed. A commit costs PostgreSQL as much as seven of the moves in it do.
const MAX_DELAY: Duration = Duration::from_millis(16);
/// A batch of this many writes waits for no more.
const FULL_BATCH: usize = 32;
/// A node counts as busy after a period of this length with this many writes.
const BUSY: (Duration, usize) = (Duration::from_millis(250), 125);
/// After this many delays in a row in whose second half no write came, there are none for this long.
const PAUSE: (u32, Duration) = (3, Duration::from_secs(1));

pub(super) struct Spacing {
    /// Until when the next batch waits for more writes, if it does.
    wait_until: Option<Instant>,
    useless_delays: u32,
    paused_until: Instant,
    /// When the present period began, and its writes so far.
    period: (Instant, usize),
    is_busy: bool,
}

impl Spacing {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        Self { wait_until: None, useless_delays: 0, paused_until: now, period: (now, 0), is_busy: false }
    }

    /// Adds writes to `batch` until it is time to commit it.
    pub(super) async fn fill<T>(&mut self, batch: &mut Vec<T>, writes: &mut mpsc::Receiver<T>) {
        if let Some(deadline) = self.wait_until {
            let mut last_write = Instant::now();
            while batch.len() < FULL_BATCH
                && let Ok(Some(write)) = timeout_at(deadline, writes.recv()).await
            {
                batch.push(write);
                last_write = Instant::now();
            }
            self.useless_delays = if last_write.elapsed() > MAX_DELAY / 2 { self.useless_delays + 1 } else { 0 };
        }
        let now = Instant::now();
        if self.useless_delays == PAUSE.0 {
            (self.useless_delays, self.paused_until) = (0, now + PAUSE.1);
        }
        self.period.1 += batch.len();
        if now >= self.period.0 + BUSY.0 {
            (self.is_busy, self.period) = (self.period.1 >= BUSY.1, (now, 0));
        }
        self.wait_until = (self.is_busy && now >= self.paused_until).then_some(now + MAX_DELAY);
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::sleep;

    use super::*;

    /// Runs writers that each `think` between a commit and their next write. Returns the commits and the writes of 5 s.
    async fn run(writers: u64, think: Duration) -> (usize, usize) {
        let (sender, mut writes) = mpsc::channel(1024);
        for number in 0..writers {
            let sender = sender.clone();
            tokio::spawn(async move {
                sleep(think * number as u32 / writers as u32).await;
                while let (done, committed) = tokio::sync::oneshot::channel::<()>()
                    && sender.send(done).await.is_ok()
                {
                    let _ = committed.await;
                    sleep(think).await;
                }
            });
        }
        let (mut spacing, mut batch, mut counts, began) = (Spacing::new(), Vec::new(), (0, 0), Instant::now());
        while began.elapsed().as_secs() < 5 && writes.recv_many(&mut batch, 1024).await > 0 {
            spacing.fill(&mut batch, &mut writes).await;
            sleep(Duration::from_millis(2)).await;
            counts = (counts.0 + 1, counts.1 + batch.drain(..).count());
        }
        counts
    }

    #[tokio::test(start_paused = true)]
    async fn many_slow_players_share_few_commits() {
        let (commits, writes) = run(1000, Duration::from_millis(500)).await;
        assert!(writes > 9000 && writes / commits > 15, "{writes} writes in {commits} commits");
    }

    #[tokio::test(start_paused = true)]
    async fn a_few_instant_players_are_hardly_slowed() {
        // With no delay, each would write every 2 ms.
        let (_, writes) = run(8, Duration::ZERO).await;
        assert!(writes > 8 * 2500 * 9 / 10, "{writes} writes");
    }
}
