//! Gathers the writes that wait into batches, and hands out their outcomes.
//!
//! This is a task, and not part of the writer's thread. So a batch crosses between threads once in each direction,
//! where each of its writes would otherwise wake a thread that sleeps.

use std::sync::mpsc as std_mpsc;

use tokio::sync::{mpsc, oneshot};

use super::StoreError;
use super::error::StoreResult;
use super::write::Write;
use crate::common::constants::STORE_QUEUE;

pub(super) struct GroupCommit(mpsc::Sender<Job>);

struct Job {
    write: Write,
    done: oneshot::Sender<StoreResult<()>>,
}

/// Makes one commit of the writes, and says what became of each.
pub(super) trait CommitBatch: FnMut(&[Write]) -> Vec<StoreResult<()>> + Send + 'static {}
impl<F: FnMut(&[Write]) -> Vec<StoreResult<()>> + Send + 'static> CommitBatch for F {}

/// Writes for one commit, and where to send what became of each.
type Batch = (Vec<Write>, oneshot::Sender<Vec<StoreResult<()>>>);

impl GroupCommit {
    pub(super) fn start(commit_batch: impl CommitBatch) -> std::io::Result<Self> {
        let (jobs, waiting) = mpsc::channel(STORE_QUEUE);
        let (batches, batches_in) = std_mpsc::channel();
        std::thread::Builder::new().name("oxo-store".into()).spawn(move || run_writer(commit_batch, &batches_in))?;
        tokio::spawn(collect_batches(waiting, batches));
        Ok(Self(jobs))
    }

    pub(super) async fn write(&self, write: Write) -> StoreResult<()> {
        let (done, outcome) = oneshot::channel();
        self.0.send(Job { write, done }).await.map_err(|_| StoreError::Closed)?;
        outcome.await.unwrap_or(Err(StoreError::Closed))
    }
}

async fn collect_batches(mut waiting: mpsc::Receiver<Job>, batches: std_mpsc::Sender<Batch>) {
    let mut jobs = Vec::new();
    while waiting.recv_many(&mut jobs, STORE_QUEUE).await > 0 {
        let (writes, callers): (_, Vec<_>) = jobs.drain(..).map(|job| (job.write, job.done)).unzip();
        let (reply, outcomes) = oneshot::channel();
        // Either fails once the store is closed, which the askers learn as they are dropped.
        let Ok(()) = batches.send((writes, reply)) else { return };
        let Ok(outcomes) = outcomes.await else { return };
        for (caller, outcome) in callers.into_iter().zip(outcomes) {
            // Whoever asked may be gone. The commit stands all the same.
            let _ = caller.send(outcome);
        }
    }
}

fn run_writer(mut commit_batch: impl CommitBatch, batches_in: &std_mpsc::Receiver<Batch>) {
    for (writes, reply) in batches_in {
        let outcomes = commit_batch(&writes);
        if writes.iter().any(|write| matches!(write, Write::Close)) {
            // It holds the connection.
            drop(commit_batch);
            return drop(reply.send(outcomes));
        }
        let _ = reply.send(outcomes);
    }
}
