//! Stores a room's snapshots: one as a rematch starts, or many at once for a log that format 1 wrote without them.

use std::collections::HashMap;

use oxo_protocol::RoomId;

use super::{LogSpan, sqlite};
use crate::common::constants::SNAPSHOT_INTERVAL;
use crate::domain::room::{Event, Room, Snapshot};
use crate::store::compression::compress_object;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, run};

/// The snapshots that a stretch of a log lacks.
pub(crate) struct Backfill {
    /// The id of the room's row.
    room: i64,
    /// Each snapshot, and on SQLite the row of its last event.
    snapshots: Vec<(Snapshot, Option<i64>)>,
}

impl Reader<'_> {
    /// The snapshots to add to `span`, if it holds more games than can lie between two.
    pub(crate) fn backfill(self, id: RoomId, span: &LogSpan) -> StoreResult<Option<Backfill>> {
        let games = span.entries.iter().filter(|entry| matches!(entry.event, Event::Started { .. })).count();
        if games as u64 <= SNAPSHOT_INTERVAL {
            return Ok(None);
        }
        let rows = match self.0 {
            Connection::Sqlite(_) => sqlite::rows_by_seq(self, id)?,
            Connection::Postgres(_) => HashMap::new(),
        };
        let with_row = |snapshot: Snapshot| (snapshot.clone(), rows.get(&snapshot.seq.0).copied());
        let snapshots = Room::snapshots_in(id, span.snapshot.clone(), &span.entries)?.into_iter().map(with_row);
        Ok(Some(Backfill { room: span.fence.row_id, snapshots: snapshots.collect() }))
    }
}

pub(in crate::store) fn insert_backfill(db: &Connection, Backfill { room, snapshots }: &Backfill) -> StoreResult<()> {
    snapshots.iter().try_for_each(|(snapshot, last_event)| insert_snapshot(db, *room, snapshot, *last_event))
}

/// Stores a snapshot of the room whose row has the id `room`. With no `last_event`, it is of the end of the log.
pub(in crate::store) fn insert_snapshot(
    db: &Connection,
    room: i64,
    snapshot: &Snapshot,
    last_event: Option<i64>,
) -> StoreResult<()> {
    let (game, seq, json) = (snapshot.game, snapshot.seq.0, compress_object(&serde_json::to_string(snapshot)?));
    match db {
        Connection::Sqlite(_) => {
            let sql = "INSERT INTO snapshots (room, game, seq, snapshot, last_event)
                       VALUES (?1, ?2, ?3, ?4, coalesce(?5, (SELECT last_event FROM rooms WHERE position = ?1)))
                       ON CONFLICT DO NOTHING";
            run(db, sql, params![room, game, seq, json, last_event]).map(drop)
        }
        Connection::Postgres(_) => {
            let sql = "INSERT INTO snapshots (room, game, seq, snapshot) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
            run(db, sql, params![room, game, seq, json]).map(drop)
        }
    }
}
