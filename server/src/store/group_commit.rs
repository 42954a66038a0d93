//! Group commit: the writes that queue up while one commit is in progress all go into the next, and share its wait for
//! the disk. So on a quiet server a write is committed at once, and batches grow with the load.
//!
//! An async task collects each batch and hands out its outcomes, and a separate thread runs the blocking commit. That
//! way a batch crosses between threads once in each direction, instead of every write waking a sleeping thread.

use std::sync::mpsc as std_mpsc;

use tokio::sync::{mpsc, oneshot};

use super::StoreError;
use super::error::StoreResult;
use super::spacing::Spacing;
use super::write::Write;
use crate::common::constants::STORE_QUEUE;
use crate::common::uptime::UptimeClock;

/// The sending end of the queue of writes. The queue is bounded, so a slow database holds its callers back.
pub(super) struct GroupCommit(mpsc::Sender<Job>);

struct Job {
    write: Write,
    done: oneshot::Sender<StoreResult<()>>,
}

/// A function that commits a batch of writes together, and returns the outcome of each, in order.
pub(super) trait CommitBatch: FnMut(&[Write]) -> Vec<StoreResult<()>> + Send + 'static {}
impl<F: FnMut(&[Write]) -> Vec<StoreResult<()>> + Send + 'static> CommitBatch for F {}

/// The writes of one commit, and the channel for their outcomes.
type Batch = (Vec<Write>, oneshot::Sender<Vec<StoreResult<()>>>);

impl GroupCommit {
    /// `clock` is told of each commit, so that the time in which one is stuck is charged to no player.
    pub(super) fn start(
        commit_batch: impl CommitBatch,
        clock: UptimeClock,
        spacing: Option<Spacing>,
    ) -> std::io::Result<Self> {
        let (jobs, waiting) = mpsc::channel(STORE_QUEUE);
        let (batches, batches_in) = std_mpsc::channel();
        std::thread::Builder::new()
            .name("oxo-store".into())
            .spawn(move || run_writer(commit_batch, &batches_in, &clock))?;
        tokio::spawn(collect_batches(waiting, batches, spacing));
        Ok(Self(jobs))
    }

    /// Queues a write, and waits until its batch is committed or has failed.
    pub(super) async fn write(&self, write: Write) -> StoreResult<()> {
        let (done, outcome) = oneshot::channel();
        self.0.send(Job { write, done }).await.map_err(|_| StoreError::Closed)?;
        outcome.await.unwrap_or(Err(StoreError::Closed))
    }
}

/// Takes all the queued writes as one batch, waits for its commit, and repeats.
async fn collect_batches(
    mut waiting: mpsc::Receiver<Job>,
    batches: std_mpsc::Sender<Batch>,
    mut spacing: Option<Spacing>,
) {
    let mut jobs = Vec::new();
    while waiting.recv_many(&mut jobs, STORE_QUEUE).await > 0 {
        if let Some(spacing) = &mut spacing {
            spacing.fill(&mut jobs, &mut waiting).await;
        }
        let (writes, callers): (_, Vec<_>) = jobs.drain(..).map(|job| (job.write, job.done)).unzip();
        let (reply, outcomes) = oneshot::channel();
        // Both of these fail once the store is closed. The callers learn of that when their senders are dropped.
        let Ok(()) = batches.send((writes, reply)) else { return };
        let Ok(outcomes) = outcomes.await else { return };
        for (caller, outcome) in callers.into_iter().zip(outcomes) {
            // The caller may have stopped waiting. Its write is committed all the same.
            let _ = caller.send(outcome);
        }
    }
}

/// The writer thread. It ends after the batch that contains [`Write::Close`].
fn run_writer(mut commit_batch: impl CommitBatch, batches_in: &std_mpsc::Receiver<Batch>, clock: &UptimeClock) {
    for (writes, reply) in batches_in {
        clock.set_committing(true);
        let outcomes = commit_batch(&writes);
        clock.set_committing(false);
        if writes.iter().any(|write| matches!(write, Write::Close)) {
            // The function owns the connection, which must be closed before the caller gets its answer.
            drop(commit_batch);
            return drop(reply.send(outcomes));
        }
        let _ = reply.send(outcomes);
    }
}
