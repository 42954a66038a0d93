//! The writer thread: it takes every job that waits, and makes one commit of them all.

use std::sync::Arc;

use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::{mpsc, oneshot};

use super::{Append, Lock, PlayerChange, StoreError, write_player, write_room};
use crate::limits::{HEARTBEAT, STORE_QUEUE};
use crate::uptime::{Uptime, UptimeClock};

pub(super) struct Job {
    pub write: Write,
    pub done: oneshot::Sender<Result<(), StoreError>>,
}

pub(super) enum Write {
    Append(Append),
    Player(PlayerChange),
    Beat,
    Close,
}

pub(super) struct Writer {
    db: Connection,
    /// After `db`, so that it is dropped after it.
    _lock: Arc<Lock>,
    clock: UptimeClock,
    last_beat: Uptime,
}

impl Writer {
    pub(super) fn new(db: Connection, lock: Arc<Lock>, clock: UptimeClock) -> Self {
        Self { db, _lock: lock, clock, last_beat: clock.now() }
    }

    pub(super) fn run(mut self, mut queue: mpsc::Receiver<Job>) {
        let mut batch = Vec::new();
        while queue.blocking_recv_many(&mut batch, STORE_QUEUE) > 0 {
            let outcomes = self.commit(&batch).unwrap_or_else(|error| vec![Err(error); batch.len()]);
            if batch.iter().any(|job| matches!(job.write, Write::Close)) {
                drop(self);
                return report(&mut batch, outcomes);
            }
            report(&mut batch, outcomes);
        }
    }

    /// A conflict is found before its job has written anything, so it fails that job alone. Any other error fails all.
    fn commit(&mut self, batch: &[Job]) -> Result<Vec<Result<(), StoreError>>, StoreError> {
        let transaction = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let now = self.clock.now();
        let mut beat = now >= self.last_beat + HEARTBEAT;
        let mut outcomes = Vec::with_capacity(batch.len());
        for job in batch {
            let outcome = match &job.write {
                Write::Append(entries) => write_room::append(&transaction, entries),
                Write::Player(change) => write_player::change(&transaction, change),
                Write::Beat | Write::Close => {
                    beat = true;
                    Ok(())
                }
            };
            match outcome {
                Ok(()) | Err(StoreError::Conflict) => outcomes.push(outcome),
                Err(error) => return Err(error),
            }
        }
        if beat {
            transaction.prepare_cached("UPDATE heartbeat SET uptime = ?")?.execute([now.0])?;
        }
        transaction.commit()?;
        if beat {
            self.last_beat = now;
        }
        Ok(outcomes)
    }
}

fn report(batch: &mut Vec<Job>, outcomes: Vec<Result<(), StoreError>>) {
    for (job, outcome) in batch.drain(..).zip(outcomes) {
        // Whoever asked may be gone. The commit stands all the same.
        let _ = job.done.send(outcome);
    }
}
