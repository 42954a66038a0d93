//! Gathers the writes that wait into batches, and hands out their outcomes.
//!
//! This is a task, and not part of the writer's thread. So a batch crosses between threads once in each direction,
//! where each of its writes would otherwise wake a thread that sleeps.

use std::sync::mpsc as to_thread;

use tokio::sync::{mpsc, oneshot};

use super::StoreError;
use super::error::StoreResult;
use super::write::Write;
use crate::common::constants::STORE_QUEUE;

pub(super) struct Queue(mpsc::Sender<Job>);

struct Job {
    write: Write,
    done: oneshot::Sender<StoreResult<()>>,
}

/// Makes one commit of the writes, and says what became of each.
pub(super) trait Settle: FnMut(&[Write]) -> Vec<StoreResult<()>> + Send + 'static {}
impl<F: FnMut(&[Write]) -> Vec<StoreResult<()>> + Send + 'static> Settle for F {}

/// Writes for one commit, and where to send what became of each.
type Batch = (Vec<Write>, oneshot::Sender<Vec<StoreResult<()>>>);

impl Queue {
    pub(super) fn start(settle: impl Settle) -> std::io::Result<Self> {
        let ((jobs, waiting), (batches, gathered)) = (mpsc::channel(STORE_QUEUE), to_thread::channel());
        std::thread::Builder::new().name("oxo-store".into()).spawn(move || commit(settle, &gathered))?;
        tokio::spawn(gather(waiting, batches));
        Ok(Self(jobs))
    }

    pub(super) async fn write(&self, write: Write) -> StoreResult<()> {
        let (done, outcome) = oneshot::channel();
        self.0.send(Job { write, done }).await.map_err(|_| StoreError::Closed)?;
        outcome.await.unwrap_or(Err(StoreError::Closed))
    }
}

async fn gather(mut waiting: mpsc::Receiver<Job>, batches: to_thread::Sender<Batch>) {
    let mut jobs = Vec::new();
    while waiting.recv_many(&mut jobs, STORE_QUEUE).await > 0 {
        let (writes, askers): (_, Vec<_>) = jobs.drain(..).map(|job| (job.write, job.done)).unzip();
        let (settled, outcomes) = oneshot::channel();
        // Either fails once the store is closed, which the askers learn as they are dropped.
        let Ok(()) = batches.send((writes, settled)) else { return };
        let Ok(outcomes) = outcomes.await else { return };
        for (asker, outcome) in askers.into_iter().zip(outcomes) {
            // Whoever asked may be gone. The commit stands all the same.
            let _ = asker.send(outcome);
        }
    }
}

fn commit(mut settle: impl Settle, gathered: &to_thread::Receiver<Batch>) {
    for (writes, settled) in gathered {
        let outcomes = settle(&writes);
        if writes.iter().any(|write| matches!(write, Write::Close)) {
            // It holds the connection.
            drop(settle);
            return drop(settled.send(outcomes));
        }
        let _ = settled.send(outcomes);
    }
}
