//! The single writer on SQLite. It commits each batch of the group commit as one transaction.
//!
//! It also saves the uptime regularly. That is the heartbeat, from which game clocks continue after a restart.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use super::Lock;
use crate::common::constants::HEARTBEAT;
use crate::common::metrics::METRICS;
use crate::common::panics;
use crate::common::uptime::{Uptime, UptimeClock};
use crate::store::StoreError;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Transaction, run};
use crate::store::write::{Write, apply_write};

pub(in crate::store) struct Writer {
    db: Connection,
    /// Declared after `db`, so that the lock is released only after the connection is closed.
    _lock: Arc<Lock>,
    clock: UptimeClock,
    last_heartbeat: Uptime,
    counts_by_name: bool,
}

impl Writer {
    pub(in crate::store) fn new(db: Connection, lock: Arc<Lock>, clock: UptimeClock, counts_by_name: bool) -> Self {
        Self { db, _lock: lock, last_heartbeat: clock.now(), clock, counts_by_name }
    }

    /// Commits a batch, and returns the outcome of each write. During an outage nobody can move, so this stops the
    /// uptime clock until a write succeeds again.
    pub(in crate::store) fn commit_batch(&mut self, batch: &[Write]) -> Vec<StoreResult<()>> {
        let (began, now) = (Instant::now(), self.clock.now());
        let outcome =
            catch_unwind(AssertUnwindSafe(|| self.commit(batch, now))).inspect_err(|_| panics::record("a commit"));
        METRICS.commit_time.observe(began.elapsed().as_secs_f64());
        match outcome.unwrap_or(Err(StoreError::Panicked)) {
            Ok(outcomes) => {
                if !self.clock.is_running()
                    && batch.iter().any(|write| matches!(write, Write::DiskProbe | Write::Append(_)))
                {
                    tracing::info!("the store works again");
                    self.clock.resume();
                }
                outcomes
            }
            Err(error) if error.is_outage() => {
                if self.clock.is_running() {
                    tracing::error!(%error, "the store cannot write; clocks stand still until it can");
                    self.clock.stop_at(now);
                }
                vec![Err(error); batch.len()]
            }
            Err(error) if batch.len() == 1 => vec![Err(error)],
            // One write is at fault. Each is retried alone, so that it does not fail the others.
            Err(_) => batch.chunks(1).flat_map(|write| self.commit_batch(write)).collect(),
        }
    }

    /// A conflict is detected before its write has changed anything, so it fails only that write. Any other error rolls
    /// back the whole batch.
    fn commit(&mut self, batch: &[Write], now: Uptime) -> StoreResult<Vec<StoreResult<()>>> {
        let transaction = Transaction::for_writing(&self.db)?;
        let mut outcomes = Vec::with_capacity(batch.len());
        for write in batch {
            match apply_write(&self.db, write, self.counts_by_name) {
                outcome @ (Ok(()) | Err(StoreError::Conflict)) => outcomes.push(outcome),
                Err(error) => return Err(error),
            }
        }
        let saves_uptime = now >= self.last_heartbeat + HEARTBEAT
            || batch.iter().any(|write| matches!(write, Write::Heartbeat | Write::Close));
        if saves_uptime {
            // This also frees the filler data that a disk probe has left in `ballast`.
            run(&self.db, "UPDATE server SET uptime = ?, ballast = NULL", params![now.0])?;
        }
        transaction.commit()?;
        if saves_uptime {
            self.last_heartbeat = now;
        }
        Ok(outcomes)
    }
}
