//! The writer thread: it takes every job that waits, and makes one commit of them all.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use oxo_protocol::{Name, PlayerId, RoomId, Seq, Status};
use oxo_rules::{Seat, SeatSet};
use rusqlite::{Connection, TransactionBehavior, params};
use tokio::sync::{mpsc, oneshot};

use super::{Append, Lock, PlayerRecord, StoreError, TokenHash};
use crate::limits::{HEARTBEAT, STORE_QUEUE};
use crate::room::{Listing, Standing};
use crate::uptime::{Uptime, UptimeClock};

pub(super) struct Job {
    pub write: Write,
    pub done: oneshot::Sender<Result<(), StoreError>>,
}

pub(super) enum Write {
    Append(Append),
    AddPlayer(PlayerRecord, Option<TokenHash>),
    Rename(PlayerId, Name),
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
                Write::Append(entries) => append(&transaction, entries),
                Write::AddPlayer(player, token) => add_player(&transaction, player, token.as_ref()),
                Write::Rename(player, name) => rename(&transaction, *player, name),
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

fn append(db: &Connection, append: &Append) -> Result<(), StoreError> {
    advance_room(db, append)?;
    let mut insert = db.prepare_cached("INSERT INTO events (room, seq, at, event) VALUES (?, ?, ?, ?)")?;
    for (seq, entry) in (append.expected.0 + 1..).zip(&append.entries) {
        insert.execute(params![append.room.as_str(), seq, entry.at.0, serde_json::to_string(&entry.event)?])?;
    }
    append.listing.as_ref().map_or(Ok(()), |listing| list_game(db, append.room, listing, append.standing))
}

fn advance_room(db: &Connection, append: &Append) -> Result<(), StoreError> {
    let (room, seq) = (append.room.as_str(), append.expected.0 + append.entries.len() as u64);
    let Standing { turn, due, deadline } = append.standing;
    let (turn, due, deadline) = (turn.map(Seat::index), due.bits(), deadline.map(|time| time.0));
    let rows = if append.expected == Seq::default() {
        let (creator, key) = append.key.as_ref().map(|(creator, key)| (creator.0, key)).unzip();
        db.prepare_cached(
            "INSERT INTO rooms (id, seq, turn, due, deadline, creator, create_key) VALUES (?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO NOTHING",
        )?
        .execute(params![room, seq, turn, due, deadline, creator, key])?
    } else {
        db.prepare_cached("UPDATE rooms SET seq = ?, turn = ?, due = ?, deadline = ? WHERE id = ? AND seq = ?")?
            .execute(params![seq, turn, due, deadline, room, append.expected.0])?
    };
    if rows == 1 { Ok(()) } else { Err(StoreError::Conflict) }
}

fn list_game(db: &Connection, room: RoomId, listing: &Listing, standing: Standing) -> Result<(), StoreError> {
    let finished = listing.status() == Status::Finished;
    let on_show = listing.listed && !finished && !listing.is_void();
    let game: i64 = db
        .prepare_cached(
            "INSERT INTO games (room, number, on_show, listing, created_ms) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT (room, number) DO UPDATE SET on_show = ?3, listing = ?4 RETURNING id",
        )?
        .query_row(
            params![room.as_str(), listing.number, on_show, serde_json::to_string(listing)?, wall_ms()],
            |row| row.get(0),
        )?;
    db.prepare_cached("DELETE FROM entries WHERE game = ?")?.execute([game])?;
    // The offer that kept the game before this one live has been taken up.
    db.prepare_cached("UPDATE entries SET live = 0 WHERE game = (SELECT id FROM games WHERE room = ? AND number = ?)")?
        .execute(params![room.as_str(), listing.number - 1])?;
    if listing.is_void() {
        return Ok(());
    }
    let mut players = BTreeMap::<PlayerId, SeatSet>::new();
    for (seat, sitter) in Seat::all().zip(&listing.seats).filter_map(|(seat, it)| Some((seat, it.as_ref()?))) {
        let seats = players.entry(sitter.player).or_default();
        *seats = *seats | seat;
    }
    let live = !finished || !standing.due.is_empty();
    let mut insert =
        db.prepare_cached("INSERT INTO entries (game, player, seats, finished, live) VALUES (?,?,?,?,?)")?;
    for (player, seats) in players {
        insert.execute(params![game, player.0, seats.bits(), finished, live])?;
    }
    Ok(())
}

fn add_player(db: &Connection, player: &PlayerRecord, token: Option<&TokenHash>) -> Result<(), StoreError> {
    db.prepare_cached("INSERT INTO players (id, name, token_hash, bot, level, created_ms) VALUES (?, ?, ?, ?, ?, ?)")?
        .execute(params![player.id.0, player.name.as_str(), token, player.bot, player.level, wall_ms()])?;
    Ok(())
}

fn rename(db: &Connection, player: PlayerId, name: &Name) -> Result<(), StoreError> {
    db.prepare_cached("UPDATE players SET name = ? WHERE id = ?")?.execute(params![name.as_str(), player.0])?;
    Ok(())
}

fn wall_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
