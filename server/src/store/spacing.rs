//! Delays a busy node's commits a little, so that more moves share each. That halves PostgreSQL's work.
//!
//! It pays only while new moves keep coming. A few bots that answer at once are all waiting for the commit, and a delay
//! would only slow them down. So the delays stop for a while whenever one has been of no use.

use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use crate::common::constants::{COMMIT_SPACING, SPACED_BATCH, SPACING_PAUSE};

#[derive(Default)]
pub(super) struct Spacing {
    /// Until when the next batch waits for more writes, if it does.
    wait_until: Option<Instant>,
    paused_until: Option<Instant>,
}

impl Spacing {
    /// Adds writes to `batch` until it is time to commit it.
    pub(super) async fn fill<T>(&mut self, batch: &mut Vec<T>, writes: &mut mpsc::Receiver<T>) {
        if let Some(deadline) = self.wait_until {
            let mut last_write = Instant::now();
            while batch.len() < SPACED_BATCH.end
                && let Ok(Some(write)) = timeout_at(deadline, writes.recv()).await
            {
                batch.push(write);
                last_write = Instant::now();
            }
            if last_write.elapsed() > COMMIT_SPACING / 2 {
                self.paused_until = Some(deadline + SPACING_PAUSE);
            }
        }
        let (now, is_busy) = (Instant::now(), batch.len() >= SPACED_BATCH.start);
        self.wait_until = (is_busy && self.paused_until < Some(now)).then_some(now + COMMIT_SPACING);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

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
        let (mut spacing, mut batch, mut counts, began) = (Spacing::default(), Vec::new(), (0, 0), Instant::now());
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
        assert!(writes > 9000 && writes / commits > 20, "{writes} writes in {commits} commits");
    }

    #[tokio::test(start_paused = true)]
    async fn a_few_instant_players_are_hardly_slowed() {
        let ((_, alone), (_, together)) = (run(1, Duration::ZERO).await, run(8, Duration::ZERO).await);
        assert!(together > 8 * alone * 9 / 10, "{together} writes against {alone}");
    }
}
