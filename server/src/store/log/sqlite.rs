//! A room's log on SQLite, as a linked list: `rooms.last_event` points to the newest event, and each event to the one
//! before it.
//!
//! `events` has no index by room, so a commit only adds rows at the end of one table. It writes about one page there,
//! however many rooms are in the batch.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use oxo_protocol::RoomId;
use oxo_rules::Seat;

use super::append::{Append, Fence};
use super::json::{decode_entry, encode_entry};
use crate::common::uptime::Uptime;
use crate::domain::room::{Entry, WaitingFor};
use crate::store::error::{StoreError, StoreResult};
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, Row, conflict_unless, missing_event, run};

pub(super) const DELETE: &str = "WITH RECURSIVE log (id) AS (
        SELECT last_event FROM rooms WHERE id = ?1 UNION SELECT previous FROM events JOIN log USING (id)
    ) DELETE FROM events WHERE id IN log AND room = ?1";

/// Reads the entries with these sequence numbers, by walking back from the last one, which is in the row `next`.
pub(super) fn read(
    db: Reader<'_>,
    room: RoomId,
    seqs: RangeInclusive<u64>,
    mut next: Option<i64>,
) -> StoreResult<Vec<Entry>> {
    let mut log = Vec::new();
    for seq in seqs.rev() {
        let sql = "SELECT previous, at, event FROM events WHERE id = ? AND room = ? AND seq = ?";
        let link = |row: &Row<'_>| {
            Ok((row.get::<Option<i64>>(0)?, decode_entry(Uptime(row.get(1)?), &row.get::<String>(2)?)?))
        };
        let (previous, entry) =
            db.one(sql, params![next, room.as_str(), seq], link)?.ok_or_else(|| missing_event(seq))?;
        log.push(entry);
        next = previous;
    }
    log.reverse();
    Ok(log)
}

/// The id of each event's row, by its sequence number.
pub(super) fn rows_by_seq(db: Reader<'_>, room: RoomId) -> StoreResult<HashMap<u64, i64>> {
    let sql = "WITH RECURSIVE log (id) AS (
            SELECT last_event FROM rooms WHERE id = ?1 UNION SELECT previous FROM events JOIN log USING (id)
        ) SELECT seq, id FROM log CROSS JOIN events USING (id)";
    db.all(sql, params![room.as_str()], |row| Ok((row.get(0)?, row.get(1)?))).map(HashMap::from_iter)
}

/// Appends the entries, and returns the id of the room's row. These are all the statements that an ordinary move costs.
pub(super) fn append(db: &Connection, sqlite: &rusqlite::Connection, append: &Append) -> StoreResult<i64> {
    let (room, mut seq) = (append.room.as_str(), append.expected.0);
    let (row_id, mut last_event) = match append.fence {
        Some(Fence { row_id, .. }) => {
            let sql = "SELECT last_event FROM rooms WHERE position = ? AND id = ? AND seq = ?";
            let last_event = Reader(db).one(sql, params![row_id, room, seq], |row| row.get::<i64>(0))?;
            (row_id, Some(last_event.ok_or(StoreError::Conflict)?))
        }
        None => {
            let sql = "INSERT INTO rooms (id, seq, due, ticking) VALUES (?, 0, 0, FALSE) ON CONFLICT DO NOTHING";
            conflict_unless(run(db, sql, params![room])? == 1)?;
            (sqlite.last_insert_rowid(), None)
        }
    };
    for entry in &append.entries {
        seq += 1;
        let sql = "INSERT INTO events (previous, room, seq, at, event) VALUES (?, ?, ?, ?, ?)";
        run(db, sql, params![last_event, room, seq, entry.at.0, encode_entry(entry)?])?;
        last_event = Some(sqlite.last_insert_rowid());
    }
    let WaitingFor { turn, due, deadline } = append.waiting_for;
    let (turn, due, deadline) = (turn.map(Seat::index), due.bits(), deadline.map(|time| time.0));
    let sql = "UPDATE rooms SET seq = ?, last_event = ?, turn = ?, due = ?, deadline = ?, hold = ? WHERE position = ?";
    run(db, sql, params![seq, last_event, turn, due, deadline, append.hold.as_deref(), row_id]).map(|_| row_id)
}
