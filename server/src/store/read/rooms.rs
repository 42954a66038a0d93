//! Rooms: their logs, and what they wait for.

use oxo_protocol::{Name, PlayerId, RoomId};
use rusqlite::{Row, params};

use crate::room::Entry;
use crate::store::Hold;
use crate::store::sql::{Found, Reader, json, missing, text};
use crate::uptime::Uptime;

impl Reader<'_> {
    /// `None` for a room that does not exist. No event may be missing.
    pub(crate) fn log(self, room: RoomId) -> Found<Option<(Hold, Vec<Entry>)>> {
        let sql = "SELECT position, seq, last_event FROM rooms WHERE id = ?";
        let head = |row: &Row<'_>| Ok((Hold { position: row.get(0)? }, row.get::<_, u64>(1)?, row.get(2)?));
        let Some((hold, length, mut next)) = self.one(sql, [room.as_str()], head)? else { return Ok(None) };
        let mut log = Vec::new();
        for seq in (1..=length).rev() {
            let sql = "SELECT previous, at, event FROM events WHERE id = ? AND room = ? AND seq = ?";
            let link = |row: &Row<'_>| Ok((row.get::<_, Option<i64>>(0)?, Uptime(row.get(1)?), json(row, 2)?));
            let (previous, at, event) =
                self.one(sql, params![next, room.as_str(), seq], link)?.ok_or_else(|| missing(seq))?;
            log.push(Entry { at, event });
            next = previous;
        }
        log.reverse();
        Ok(Some((hold, log)))
    }

    /// By seat. Empty unless the room is at one screen.
    pub(crate) fn aliases(self, room: RoomId) -> Found<Vec<Option<Name>>> {
        Ok(self
            .one("SELECT names FROM aliases WHERE room = ?", [room.as_str()], |row| json(row, 0))?
            .unwrap_or_default())
    }

    pub(crate) fn rooms_with_aliases_of(self, player: PlayerId) -> Found<Vec<RoomId>> {
        self.all("SELECT room FROM aliases WHERE player = ?", [player.0], |row| text(row, 0))
    }

    pub(crate) fn room_by_key(self, player: PlayerId, key: &str) -> Found<Option<RoomId>> {
        self.one("SELECT room FROM room_keys WHERE player = ? AND key = ?", params![player.0, key], |row| text(row, 0))
    }

    /// The rooms that wait for a move or an answer from `player`.
    pub(crate) fn rooms_waiting_for(self, player: PlayerId) -> Found<Vec<RoomId>> {
        let sql = "SELECT rooms.id FROM entries INDEXED BY entries_live
                   JOIN games ON games.id = entries.game JOIN rooms ON rooms.id = games.room
                   WHERE entries.player = ? AND entries.live AND rooms.due & entries.seats";
        self.all(sql, [player.0], |row| text(row, 0))
    }

    /// Whether `player` has a game under way that is rated or in a tournament.
    pub(crate) fn is_in_contest(self, player: PlayerId) -> Found<bool> {
        self.any("SELECT 1 FROM entries INDEXED BY entries_live WHERE player = ? AND live AND contest", [player.0])
    }

    pub(crate) fn rooms_in_lobby(self) -> Found<Vec<RoomId>> {
        self.all("SELECT room FROM games WHERE shelf IN (0, 1)", [], |row| text(row, 0))
    }

    pub(crate) fn clock_runs_in(self, room: RoomId) -> Found<bool> {
        self.any("SELECT 1 FROM rooms WHERE id = ? AND deadline IS NOT NULL", [room.as_str()])
    }

    pub(crate) fn any_clock_runs(self) -> Found<bool> {
        self.any("SELECT 1 FROM rooms INDEXED BY rooms_ticking WHERE ticking", [])
    }

    pub(crate) fn rooms_with_deadline_by(self, time: Uptime) -> Found<Vec<RoomId>> {
        self.all("SELECT id FROM rooms INDEXED BY rooms_ticking WHERE ticking AND deadline <= ?", [time.0], |row| {
            text(row, 0)
        })
    }

    pub(crate) fn spare_rooms(self, before_ms: i64, limit: u32) -> Found<Vec<RoomId>> {
        self.all("SELECT room FROM games WHERE spare_ms < ? LIMIT ?", params![before_ms, limit], |row| text(row, 0))
    }

    pub(crate) fn has_chat(self) -> Found<bool> {
        self.any("SELECT 1 FROM server WHERE has_chat", [])
    }

    pub(in crate::store) fn heartbeat(self) -> Found<Uptime> {
        Ok(Uptime(self.0.query_row("SELECT uptime FROM server", [], |row| row.get(0))?))
    }
}
