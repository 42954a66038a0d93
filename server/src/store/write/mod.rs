//! The writer thread: it takes every job that waits, and makes one commit of them all.

mod player;
mod result;
mod room;
mod tournament;

use std::sync::Arc;

use oxo_protocol::GameId;
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::{mpsc, oneshot};

pub(crate) use player::PlayerChange;
pub(crate) use room::{Append, Labels};
pub(crate) use tournament::TournamentAppend;

use super::{Lock, StoreError};
use crate::limits::{HEARTBEAT, STORE_QUEUE};
use crate::room::Shelf;
use crate::uptime::{Uptime, UptimeClock};

pub(super) struct Job {
    pub write: Write,
    pub done: oneshot::Sender<Result<(), StoreError>>,
}

pub(super) enum Write {
    Append(Append),
    Shelve(GameId, Option<Shelf>),
    Tournament(Box<TournamentAppend>),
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
    counts_by_name: bool,
}

impl Writer {
    pub(super) fn new(db: Connection, lock: Arc<Lock>, clock: UptimeClock, counts_by_name: bool) -> Self {
        Self { db, _lock: lock, clock, last_beat: clock.now(), counts_by_name }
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
                Write::Append(entries) => room::append(&transaction, entries, self.counts_by_name),
                Write::Shelve(game, shelf) => room::shelve(&transaction, *game, *shelf),
                Write::Tournament(events) => tournament::append(&transaction, events),
                Write::Player(change) => player::change(&transaction, change),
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
