//! A room's log on PostgreSQL, where events are indexed by room and sequence number, and appends are fenced.

use std::ops::RangeInclusive;

use super::append::{Append, Fence};
use super::json::{StoredEntry, encode_entry};
use crate::common::uptime::Uptime;
use crate::store::error::{StoreError, StoreResult};
use crate::store::sql::param::params;
use crate::store::sql::postgres_connection::PostgresConnection;
use crate::store::sql::{Connection, Reader, Row, conflict_unless};

pub(super) const DELETE: &str =
    "DELETE FROM events WHERE room = (SELECT position FROM rooms WHERE id = ?) AND seq <= ?";

/// Appends to many rooms at once. It is a single statement, so a node cannot stall halfway while holding locks.
///
/// The `UPDATE` is the fencing check: it matches a room only if the epoch and the log's length are as expected and this
/// node is its living owner, and events are inserted only for the rooms that match. An `UPDATE` waits for a concurrent
/// claim to commit and then sees the new epoch, where a `SELECT` would read the old one.
///
/// Two details keep its cost in proportion to the batch. `ANY` rules out a plan that scans all rooms. And the owner is
/// compared in the join, because with a filter on it the planner expects one room, and pairs each room with every append.
const APPEND: &str = "
    WITH advanced AS (
        UPDATE rooms SET seq = new.seq, turn = new.turn, due = new.due, deadline = new.deadline, hold = new.hold,
            ticking = new.deadline IS NOT NULL
        FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[],
                    $13::text[], array_fill($8::bigint, ARRAY[cardinality($1)]))
            WITH ORDINALITY AS new (position, epoch, expected, seq, turn, due, deadline, hold, owner, number)
        WHERE rooms.position = ANY ($1) AND rooms.position = new.position
            AND rooms.epoch = new.epoch AND rooms.seq = new.expected AND rooms.owner = new.owner
            AND EXISTS (SELECT 1 FROM nodes WHERE id = $8 AND alive)
        RETURNING new.number, rooms.position
    ), logged AS (
        INSERT INTO events (room, seq, at, event) SELECT position, seq, at, event
        FROM unnest($9::bigint[], $10::bigint[], $11::bigint[], $12::text[]) AS new (number, seq, at, event)
        JOIN advanced USING (number)
    )
    SELECT number FROM advanced";

/// Reads the entries with these sequence numbers, newest first, until one has no row.
pub(super) fn read_backwards(db: Reader<'_>, room: Fence, seqs: RangeInclusive<u64>) -> StoreResult<Vec<StoredEntry>> {
    let sql = "SELECT seq, at, event FROM events WHERE room = ? AND seq BETWEEN ? AND ? ORDER BY seq DESC";
    let entry = |row: &Row<'_>| Ok((row.get::<u64>(0)?, StoredEntry { at: Uptime(row.get(1)?), json: row.get(2)? }));
    let rows = db.all(sql, params![room.row_id, seqs.start(), seqs.end()], entry)?;
    Ok(rows.into_iter().zip(seqs.rev()).map_while(|((seq, entry), wanted)| (seq == wanted).then_some(entry)).collect())
}

/// Appends to one room, creating its row if it is new. Returns the id of that row.
pub(super) fn append(db: &Connection, connection: &PostgresConnection, append: &Append) -> StoreResult<i64> {
    let fence = match append.fence {
        Some(fence) => fence,
        None => {
            let sql = "INSERT INTO rooms (id, seq, due, ticking, owner) VALUES (?, 0, 0, FALSE, ?)
                       ON CONFLICT DO NOTHING RETURNING position";
            let row_id = Reader(db).one(sql, params![append.room.as_str(), connection.node().0], |row| row.get(0))?;
            Fence { row_id: row_id.ok_or(StoreError::Conflict)?, epoch: 0 }
        }
    };
    conflict_unless(append_batch(connection, &[(fence, append)])? == [true]).map(|()| fence.row_id)
}

/// Appends to many rooms in one statement. Returns, for each append, whether it passed its fence and was stored.
pub(in crate::store) fn append_batch(
    connection: &PostgresConnection,
    appends: &[(Fence, &Append)],
) -> StoreResult<Vec<bool>> {
    let column =
        |value: fn(Fence, &Append) -> Option<i64>| Vec::from_iter(appends.iter().map(|&(fence, it)| value(fence, it)));
    let (mut numbers, mut seqs, mut times, mut events) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (number, (_, append)) in (1_i64..).zip(appends) {
        for (seq, entry) in (append.expected.0.cast_signed() + 1..).zip(&append.entries) {
            numbers.push(number);
            seqs.push(seq);
            times.push(entry.at.0.cast_signed());
            events.push(encode_entry(entry)?);
        }
    }
    let rows = connection.query_native(
        APPEND,
        &[
            &column(|fence, _| Some(fence.row_id)),
            &column(|fence, _| Some(fence.epoch)),
            &column(|_, append| Some(append.expected.0.cast_signed())),
            &column(|_, append| Some(append.expected.0.cast_signed() + append.entries.len() as i64)),
            &column(|_, append| append.waiting_for.turn.map(|seat| seat.index() as i64)),
            &column(|_, append| Some(append.waiting_for.due.bits().into())),
            &column(|_, append| append.waiting_for.deadline.map(|time| time.0.cast_signed())),
            &connection.node().0,
            &numbers,
            &seqs,
            &times,
            &events,
            &Vec::from_iter(appends.iter().map(|(_, append)| append.hold.as_deref())),
        ],
    )?;
    let mut stored = vec![false; appends.len()];
    rows.iter().for_each(|row| stored[row.get::<_, i64>(0) as usize - 1] = true);
    Ok(stored)
}
