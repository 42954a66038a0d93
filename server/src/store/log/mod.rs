//! A room's event log: reading it, appending to it and deleting it.
//!
//! This is the path that every move takes, so each database has its own layout and statements for it. The projections
//! that go with an append are written by `write/room.rs`. The events of finished games are moved to `archive`.

mod append;
mod archive;
mod json;
pub(super) mod postgres;
mod snapshots;
mod sqlite;

use oxo_protocol::{GameId, RoomId};

pub(crate) use append::{Append, Fence, RoomMetadata};
pub(super) use append::{Change, Projections};
pub(super) use archive::{Archive, insert_archive};
pub(super) use json::decode_event;
pub(crate) use snapshots::Backfill;
pub(super) use snapshots::{insert_backfill, insert_snapshot};

use super::compression::decompress_object;
use super::error::StoreResult;
use super::sql::param::params;
use super::sql::{Connection, Reader, Row, run};
use crate::common::constants::SNAPSHOT_INTERVAL;
use crate::domain::room::{ClockHold, Entry, Snapshot};
use json::{StoredEntry, decode_entry};

/// A stretch of a room's log.
pub(crate) struct LogSpan {
    /// What an append to the log must present. Its epoch is 0, for the owner to fill in.
    pub fence: Fence,
    /// The room as it stood before `entries`, or `None` if they begin with the log's first.
    pub snapshot: Option<Snapshot>,
    pub entries: Vec<Entry>,
}

/// The last event of a stretch of a log.
#[derive(Clone, Copy)]
struct End {
    seq: u64,
    /// The event's row on SQLite, from which the log is walked backwards. It is `None` on PostgreSQL.
    row_id: Option<i64>,
}

impl Reader<'_> {
    /// Reads a room's whole log. Returns `None` if the room does not exist, and an error if an event is missing.
    pub(crate) fn log(self, room: RoomId) -> StoreResult<Option<LogSpan>> {
        self.head(room)?.map(|(fence, end)| self.span(room, fence, None, end)).transpose()
    }

    /// Reads the part of a room's log that holds `game`: from the last snapshot before it to the first one after it.
    pub(crate) fn log_of_game(self, game: GameId) -> StoreResult<Option<LogSpan>> {
        let Some((fence, mut end)) = self.head(game.room)? else { return Ok(None) };
        let mut snapshot = None;
        if end.seq >= SNAPSHOT_INTERVAL {
            let number = game.number.unwrap_or(u32::MAX);
            snapshot = self.snapshot_up_to(fence, number)?;
            let sql = format!("SELECT {} FROM snapshots WHERE room = ? AND game > ? ORDER BY game LIMIT 1", self.end());
            end = self.one(&sql, params![fence.row_id, number], read_end)?.unwrap_or(end);
        }
        self.span(game.room, fence, snapshot, end).map(Some)
    }

    /// The room's last snapshot from the start of game `number` or earlier.
    pub(in crate::store) fn snapshot_up_to(self, room: Fence, number: u32) -> StoreResult<Option<Snapshot>> {
        let sql = "SELECT snapshot FROM snapshots WHERE room = ? AND game <= ? ORDER BY game DESC LIMIT 1";
        self.one(sql, params![room.row_id, number], |row| decode_event(&decompress_object(row.get(0)?)?))
    }

    fn head(self, room: RoomId) -> StoreResult<Option<(Fence, End)>> {
        let sql = format!("SELECT {}, position FROM rooms WHERE id = ?", self.end());
        self.one(&sql, params![room.as_str()], |row| Ok((Fence { row_id: row.get(2)?, epoch: 0 }, read_end(row)?)))
    }

    fn span(self, room: RoomId, fence: Fence, snapshot: Option<Snapshot>, end: End) -> StoreResult<LogSpan> {
        let first = snapshot.as_ref().map_or(1, |snapshot| snapshot.seq.0 + 1);
        let rows = self.rows(room, fence, first, end)?;
        let archived = archive::read(self, fence, first..=end.seq - rows.len() as u64)?;
        let entries = archived.iter().chain(&rows).map(decode_entry).collect::<StoreResult<_>>()?;
        Ok(LogSpan { fence, snapshot, entries })
    }

    /// The entries up to `end` that have rows of their own, going back as far as `first` or the first that has none.
    fn rows(self, room: RoomId, fence: Fence, first: u64, end: End) -> StoreResult<Vec<StoredEntry>> {
        let mut rows = match self.0 {
            Connection::Sqlite(_) => sqlite::read_backwards(self, room, first..=end.seq, end.row_id),
            Connection::Postgres(_) => postgres::read_backwards(self, fence, first..=end.seq),
        }?;
        rows.reverse();
        Ok(rows)
    }

    /// The columns of `rooms` and of `snapshots` that [`read_end`] reads.
    fn end(self) -> &'static str {
        match self.0 {
            Connection::Sqlite(_) => "seq, last_event",
            Connection::Postgres(_) => "seq, NULL::bigint",
        }
    }

    /// The hold that goes with the end of a room's log.
    pub(crate) fn hold(self, room: RoomId) -> StoreResult<ClockHold> {
        let sql = "SELECT hold FROM rooms WHERE id = ? AND hold IS NOT NULL";
        Ok(self.one(sql, params![room.as_str()], |row| decode_event(&row.get::<String>(0)?))?.unwrap_or_default())
    }
}

fn read_end(row: &Row<'_>) -> StoreResult<End> {
    Ok(End { seq: row.get(0)?, row_id: row.get(1)? })
}

/// Appends the entries, and updates the room's row in `rooms`, which is created for a new room. Returns the row's id,
/// or a conflict if the log is not as the append expects.
pub(super) fn append(db: &Connection, append: &Append) -> StoreResult<i64> {
    match db {
        Connection::Sqlite(connection) => sqlite::append(db, connection, append),
        Connection::Postgres(connection) => postgres::append(db, connection, append),
    }
}

/// Deletes a room's whole log.
pub(super) fn delete(db: &Connection, room: RoomId) -> StoreResult<()> {
    delete_rows(db, room, u64::MAX)?;
    ["archives", "snapshots"].iter().try_for_each(|table| {
        let sql = format!("DELETE FROM {table} WHERE room = (SELECT position FROM rooms WHERE id = ?)");
        run(db, &sql, params![room.as_str()]).map(drop)
    })
}

/// Deletes the rows of a room's events, up to the sequence number `last`.
fn delete_rows(db: &Connection, room: RoomId, last: u64) -> StoreResult<()> {
    let sql = match db {
        Connection::Sqlite(_) => {
            &format!("{} DELETE FROM events WHERE id IN (SELECT id FROM log WHERE seq <= ?2)", sqlite::LOG)
        }
        Connection::Postgres(_) => postgres::DELETE,
    };
    run(db, sql, params![room.as_str(), last]).map(drop)
}
