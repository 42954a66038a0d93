//! A room's log on SQLite, as a linked list: `rooms.last_event` points to the newest event, and each event to the one
//! before it.
//!
//! `events` has no index by room, so a commit only adds rows at the end of one table. It writes about one page there,
//! however many rooms are in the batch.
//!
//! A link to a row that has been archived is left as it is, and SQLite may give that id to a new row. So whoever follows
//! a link checks the room and the sequence number that it leads to.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use oxo_protocol::RoomId;
use oxo_rules::Seat;

use super::append::{Append, Fence};
use super::json::{StoredEntry, encode_entry};
use crate::common::uptime::Uptime;
use crate::domain::room::WaitingFor;
use crate::store::error::{StoreError, StoreResult};
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, Row, conflict_unless, run};

/// Defines the table `log`, with the rows of the room whose id is `?1`.
pub(super) const LOG: &str = "WITH RECURSIVE log (id, seq, previous) AS (
        SELECT events.id, events.seq, previous FROM rooms JOIN events ON events.id = last_event
        WHERE rooms.id = ?1 AND room = ?1
        UNION ALL SELECT events.id, events.seq, events.previous FROM log JOIN events ON events.id = log.previous
        WHERE room = ?1 AND events.seq < log.seq
    )";

/// Reads the entries with these sequence numbers, newest first, until one has no row. The last is in the row `next`.
pub(super) fn read_backwards(
    db: Reader<'_>,
    room: RoomId,
    seqs: RangeInclusive<u64>,
    mut next: Option<i64>,
) -> StoreResult<Vec<StoredEntry>> {
    let mut log = Vec::new();
    for seq in seqs.rev() {
        let sql = "SELECT previous, at, event FROM events WHERE id = ? AND room = ? AND seq = ?";
        let link = |row: &Row<'_>| Ok((row.get(0)?, StoredEntry { at: Uptime(row.get(1)?), json: row.get(2)? }));
        let Some((previous, entry)) = db.one(sql, params![next, room.as_str(), seq], link)? else { break };
        log.push(entry);
        next = previous;
    }
    Ok(log)
}

/// The id of each event's row, by its sequence number.
pub(super) fn rows_by_seq(db: Reader<'_>, room: RoomId) -> StoreResult<HashMap<u64, i64>> {
    let sql = format!("{LOG} SELECT seq, id FROM log");
    db.all(&sql, params![room.as_str()], |row| Ok((row.get(0)?, row.get(1)?))).map(HashMap::from_iter)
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
    run(db, sql, params![seq, last_event, turn, due, deadline, append.hold.as_deref(), row_id])?;
    // `ticking` says whether `deadline` is set, and is indexed in its place. SQLite rewrites the index entry of every
    // column that an `UPDATE` names, so this is left out for a move, which never changes it.
    if !append.is_log_only() {
        let sql = "UPDATE rooms SET ticking = NOT ticking WHERE position = ? AND ticking = (deadline IS NULL)";
        run(db, sql, params![row_id])?;
    }
    Ok(row_id)
}
