//! The writer: it makes one commit of a batch of writes.

mod expiry;
mod player;
mod result;
mod room;
mod tournament;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use oxo_protocol::{GameId, RoomId};
use rusqlite::Connection;

pub(crate) use expiry::Expired;
pub(crate) use player::PlayerChange;
pub(crate) use room::{Append, Hold, Labels};
pub(crate) use tournament::TournamentAppend;

use super::sql::{Found, Transaction, run};
use super::{Lock, StoreError};
use crate::limits::HEARTBEAT;
use crate::metrics::METRICS;
use crate::panics;
use crate::room::Shelf;
use crate::uptime::{Uptime, UptimeClock};

/// A store that can write this much has room for many moves.
const PROBE_BYTES: u32 = 256 * 1024;

pub(super) enum Write {
    Append(Append),
    Shelve(GameId, Option<Shelf>),
    SetAside(RoomId),
    Tournament(Box<TournamentAppend>),
    Player(Box<PlayerChange>),
    Expire(Expired, i64),
    Reprieve(Expired),
    Chat(bool),
    Beat,
    Probe,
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
        Self { db, _lock: lock, last_beat: clock.now(), clock, counts_by_name }
    }

    /// While the store cannot write, nobody can move, so the rooms' time stands still.
    pub(super) fn settle(&mut self, batch: &[Write]) -> Vec<Found<()>> {
        let (began, now) = (Instant::now(), self.clock.now());
        let outcome =
            catch_unwind(AssertUnwindSafe(|| self.commit(batch, now))).inspect_err(|_| panics::note("a commit"));
        METRICS.commit_time.observe(began.elapsed().as_secs_f64());
        match outcome.unwrap_or(Err(StoreError::Panicked)) {
            Ok(outcomes) => {
                if !self.clock.is_running()
                    && batch.iter().any(|write| matches!(write, Write::Probe | Write::Append(_)))
                {
                    tracing::info!("the store works again");
                    self.clock.go_on();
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
            // One write is at fault, and must not cost the others their commit.
            Err(_) => batch.chunks(1).flat_map(|write| self.settle(write)).collect(),
        }
    }

    /// A conflict is found before its write has changed anything, so it fails that write alone. Any other error fails all.
    fn commit(&mut self, batch: &[Write], now: Uptime) -> Found<Vec<Found<()>>> {
        let transaction = Transaction::for_writing(&self.db)?;
        let mut outcomes = Vec::with_capacity(batch.len());
        for write in batch {
            match perform(&self.db, write, self.counts_by_name) {
                outcome @ (Ok(()) | Err(StoreError::Conflict)) => outcomes.push(outcome),
                Err(error) => return Err(error),
            }
        }
        let beats =
            now >= self.last_beat + HEARTBEAT || batch.iter().any(|write| matches!(write, Write::Beat | Write::Close));
        if beats {
            run(&self.db, "UPDATE server SET uptime = ?, ballast = NULL", [now.0])?;
        }
        transaction.commit()?;
        if beats {
            self.last_beat = now;
        }
        Ok(outcomes)
    }
}

fn perform(db: &Connection, write: &Write, counts_by_name: bool) -> Found<()> {
    match write {
        Write::Append(entries) => room::append(db, entries, counts_by_name),
        Write::Shelve(game, shelf) => room::shelve(db, *game, *shelf),
        Write::SetAside(room) => room::set_aside(db, *room),
        Write::Tournament(events) => tournament::append(db, events),
        Write::Player(change) => player::change(db, change),
        Write::Expire(what, before_ms) => expiry::expire(db, *what, *before_ms),
        Write::Reprieve(what) => expiry::reprieve(db, *what),
        Write::Chat(is_on) => run(db, "UPDATE server SET has_chat = ?", [is_on]).map(drop),
        Write::Probe => run(db, "UPDATE server SET ballast = randomblob(?)", [PROBE_BYTES]).map(drop),
        Write::Beat | Write::Close => Ok(()),
    }
}
