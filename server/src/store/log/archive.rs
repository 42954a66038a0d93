//! The archived start of a room's log, in the table `archives`.
//!
//! An event is appended as a row of its own, which is quick to write but takes about ten times the space that it needs.
//! Once a game is over, its rows are replaced by compressed chunks. So a log is its chunks, followed by its rows.
//!
//! A chunk has a line for each event: the milliseconds since the event before it (or since zero), a space, and the JSON
//! that its row had.

use std::ops::RangeInclusive;

use oxo_protocol::RoomId;

use super::json::StoredEntry;
use super::{Fence, delete_rows};
use crate::common::uptime::Uptime;
use crate::store::compression::{compress, decompress};
use crate::store::error::{StoreError, StoreResult};
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, missing_event, run};

/// The most events in one chunk, so that reading one game never decompresses a long series. Queries rely on no stored
/// chunk being longer.
const CHUNK_ENTRIES: u64 = 256;

/// The compressed form of a room's rows, which is ready to replace them.
pub(in crate::store) struct Archive {
    pub room: RoomId,
    /// Each chunk, with the sequence numbers of its events.
    chunks: Vec<(RangeInclusive<u64>, Vec<u8>)>,
}

impl Reader<'_> {
    /// Compresses the part of the room's log that is not archived yet.
    pub(in crate::store) fn prepare_archive(self, room: RoomId) -> StoreResult<Archive> {
        let Some((fence, end)) = self.head(room)? else { return Ok(Archive { room, chunks: Vec::new() }) };
        let rows = self.rows(room, fence, 1, end)?;
        let firsts = (end.seq + 1 - rows.len() as u64..).step_by(CHUNK_ENTRIES as usize);
        let chunk =
            |(first, entries): (u64, &[StoredEntry])| (first..=first + entries.len() as u64 - 1, encode(entries));
        Ok(Archive { room, chunks: firsts.zip(rows.chunks(CHUNK_ENTRIES as usize)).map(chunk).collect() })
    }
}

/// Stores the chunks, and deletes their rows. It does nothing unless they continue the stored chunks, since the room
/// may have been deleted, or archived by another node, after they were made.
pub(in crate::store) fn insert_archive(db: &Connection, Archive { room, chunks }: &Archive) -> StoreResult<()> {
    let sql = "INSERT INTO archives (room, seq, entries) SELECT position, ?3, ?4 FROM rooms
               WHERE id = ?1 AND (SELECT coalesce(max(seq), 0) + 1 FROM archives WHERE room = position) = ?2";
    let mut archived = None;
    for (seqs, bytes) in chunks {
        if run(db, sql, params![room.as_str(), seqs.start(), seqs.end(), bytes])? == 1 {
            archived = Some(*seqs.end());
        }
    }
    archived.map_or(Ok(()), |last| delete_rows(db, *room, last))
}

/// Reads the entries with these sequence numbers. It is an error if any is not archived.
pub(super) fn read(db: Reader<'_>, room: Fence, seqs: RangeInclusive<u64>) -> StoreResult<Vec<StoredEntry>> {
    if seqs.is_empty() {
        return Ok(Vec::new());
    }
    let mut entries = Vec::new();
    if db.has_table("archives")? {
        let sql = "SELECT seq, entries FROM archives WHERE room = ? AND seq >= ? AND seq < ? ORDER BY seq";
        let values = params![room.row_id, seqs.start(), seqs.end() + CHUNK_ENTRIES];
        for (last, bytes) in db.all(sql, values, |row| Ok((row.get::<u64>(0)?, row.get::<Vec<u8>>(1)?)))? {
            let next = seqs.start() + entries.len() as u64;
            if !seqs.contains(&next) {
                break;
            }
            let chunk = decode(&bytes)?;
            let skipped = (chunk.len() as u64 + next).checked_sub(last + 1).ok_or_else(|| missing_event(next))?;
            entries.extend(chunk.into_iter().skip(skipped as usize).take((seqs.end() + 1 - next) as usize));
        }
    }
    if seqs.contains(&(seqs.start() + entries.len() as u64)) { Err(missing_event(*seqs.end())) } else { Ok(entries) }
}

fn encode(entries: &[StoredEntry]) -> Vec<u8> {
    let mut previous = 0;
    let line = |StoredEntry { at, json }: &StoredEntry| {
        format!("{} {json}\n", at.0.wrapping_sub(std::mem::replace(&mut previous, at.0)).cast_signed())
    };
    compress(&String::from_iter(entries.iter().map(line)))
}

fn decode(bytes: &[u8]) -> StoreResult<Vec<StoredEntry>> {
    let mut at = Uptime(0);
    let entry = |line: &str| {
        let (interval, json) = line.split_once(' ')?;
        at.0 = at.0.checked_add_signed(interval.parse().ok()?)?;
        Some(StoredEntry { at, json: json.into() })
    };
    let entries: Option<_> = decompress(bytes)?.lines().map(entry).collect();
    entries.ok_or_else(|| StoreError::Unreadable("an archived event has no time".into()))
}
