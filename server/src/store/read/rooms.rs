//! Rooms: their logs, and what they wait for.

use oxo_protocol::{Name, PlayerId, RoomId};
use rusqlite::params;

use crate::room::Entry;
use crate::store::sql::{Found, Reader, json, numbered, text};
use crate::uptime::Uptime;

impl Reader<'_> {
    /// Empty for a room that does not exist.
    pub(crate) fn log(self, room: RoomId) -> Found<Vec<Entry>> {
        let entry = numbered(|row| Ok(Entry { at: Uptime(row.get(1)?), event: json(row, 2)? }));
        self.all("SELECT seq, at, event FROM events WHERE room = ? ORDER BY seq", [room.as_str()], entry)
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
        self.any("SELECT 1 FROM rooms WHERE deadline IS NOT NULL", [])
    }

    pub(crate) fn rooms_with_deadline_by(self, time: Uptime) -> Found<Vec<RoomId>> {
        self.all("SELECT id FROM rooms WHERE deadline <= ?", [time.0], |row| text(row, 0))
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
