//! Queries about rooms: whose turn it is, which clocks are running, and which rooms have expired. The column
//! `rooms.ticking` says whether a room has a running clock.

use oxo_protocol::{Name, PlayerId, RoomId};

use crate::common::uptime::Uptime;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, json_column, text_column};

/// An SQL condition on a row of `games`: it is the last of its room, and it ended before the time `?1`.
const FINISHED_BEFORE: &str = "coalesce(changed_ms, created_ms) < ?1 AND spare_ms IS NULL
    AND NOT EXISTS (SELECT 1 FROM games AS later WHERE later.room = games.room AND later.number > games.number)
    AND NOT EXISTS (SELECT 1 FROM game_players WHERE game = games.id AND NOT finished)";

impl Reader<'_> {
    /// The room's current time, by the uptime of the node that owns it. It is `None` on SQLite, where every room uses
    /// this server's own uptime.
    pub(crate) fn room_uptime(self, room: RoomId) -> StoreResult<Option<Uptime>> {
        let Connection::Postgres(_) = self.0 else { return Ok(None) };
        let sql = "SELECT greatest(0, now + skew) FROM rooms JOIN uptimes ON node = owner WHERE id = ?";
        self.one(sql, params![room.as_str()], |row| row.get(0).map(Uptime))
    }

    /// The names given to the seats of a local game, in seat order. It is empty for any other room.
    pub(crate) fn aliases(self, room: RoomId) -> StoreResult<Vec<Option<Name>>> {
        Ok(self
            .one("SELECT names FROM aliases WHERE room = ?", params![room.as_str()], |row| json_column(row, 0))?
            .unwrap_or_default())
    }

    /// The rooms in which the player has played or chatted.
    pub(crate) fn rooms_of(self, player: PlayerId) -> StoreResult<Vec<RoomId>> {
        let sql = "SELECT room FROM game_players JOIN games ON id = game WHERE player = ?1
                   UNION SELECT room FROM chat_lines WHERE player = ?1";
        self.all(sql, params![player.0], |row| text_column(row, 0))
    }

    /// The room that the player created with this idempotency key.
    pub(crate) fn room_by_key(self, player: PlayerId, key: &str) -> StoreResult<Option<RoomId>> {
        self.one("SELECT room FROM room_keys WHERE player = ? AND key = ?", params![player.0, key], |row| {
            text_column(row, 0)
        })
    }

    /// The rooms that wait for a move or an answer from `player`.
    pub(crate) fn rooms_waiting_for(self, player: PlayerId) -> StoreResult<Vec<RoomId>> {
        let sql = "SELECT rooms.id FROM game_players INDEXED BY game_players_live
                   JOIN games ON games.id = game_players.game JOIN rooms ON rooms.id = games.room
                   WHERE game_players.player = ? AND game_players.live AND rooms.due & game_players.seats <> 0";
        self.all(sql, params![player.0], |row| text_column(row, 0))
    }

    /// Whether `player` has a rated or tournament game under way, which the column `contest` marks.
    pub(crate) fn is_in_competitive_game(self, player: PlayerId) -> StoreResult<bool> {
        self.exists(
            "SELECT 1 FROM game_players INDEXED BY game_players_live WHERE player = ? AND live AND contest",
            params![player.0],
        )
    }

    /// Whether `player` has a game that has started and is not over.
    pub(crate) fn has_game_under_way(self, player: PlayerId) -> StoreResult<bool> {
        let sql = "SELECT 1 FROM game_players INDEXED BY game_players_live
                   JOIN games ON games.id = game_players.game JOIN rooms ON rooms.id = games.room
                   WHERE game_players.player = ? AND game_players.live AND rooms.turn IS NOT NULL";
        self.exists(sql, params![player.0])
    }

    /// The rooms whose game is in the lobby's open list (`shelf` 0) or live list (`shelf` 1).
    pub(crate) fn rooms_in_lobby(self) -> StoreResult<Vec<RoomId>> {
        self.all("SELECT room FROM games WHERE shelf IN (0, 1)", params![], |row| text_column(row, 0))
    }

    pub(crate) fn clock_runs_in(self, room: RoomId) -> StoreResult<bool> {
        self.exists("SELECT 1 FROM rooms WHERE id = ? AND deadline IS NOT NULL", params![room.as_str()])
    }

    pub(crate) fn any_clock_runs(self) -> StoreResult<bool> {
        self.exists("SELECT 1 FROM rooms INDEXED BY rooms_ticking WHERE ticking", params![])
    }

    /// The rooms of this server in which a clock runs out by the uptime `time`.
    pub(crate) fn rooms_with_deadline_by(self, time: Uptime) -> StoreResult<Vec<RoomId>> {
        let sql = match self.0 {
            Connection::Sqlite(_) => {
                "SELECT id FROM rooms INDEXED BY rooms_ticking WHERE ticking AND deadline <= ?".into()
            }
            Connection::Postgres(db) => {
                format!("SELECT id FROM rooms WHERE ticking AND owner = {} AND deadline - skew <= ?", db.node())
            }
        };
        self.all(&sql, params![time.0], |row| text_column(row, 0))
    }

    /// Up to `limit` rooms that have been disposable (`spare_ms`) since before `before_ms`.
    pub(crate) fn expired_rooms(self, before_ms: i64, limit: u32) -> StoreResult<Vec<RoomId>> {
        let mine = self.unless_owned_elsewhere("(SELECT owner FROM rooms WHERE rooms.id = games.room)");
        self.all(
            &format!("SELECT room FROM games WHERE spare_ms < ? {mine} LIMIT ?"),
            params![before_ms, limit],
            |row| text_column(row, 0),
        )
    }

    /// Looks at the games after position `after`, for rooms whose last game ended before `before_ms`. Returns those, and
    /// the position from which to go on, if any.
    pub(crate) fn finished_rooms(
        self,
        before_ms: i64,
        after: i64,
        limit: u32,
    ) -> StoreResult<(Vec<RoomId>, Option<i64>)> {
        let mine = self.unless_owned_elsewhere("(SELECT owner FROM rooms WHERE rooms.id = games.room)");
        let sql = format!(
            "SELECT id, created_ms, room, ({FINISHED_BEFORE} {mine}) FROM games WHERE id > ?2 ORDER BY id LIMIT ?3"
        );
        let mut games = self.all(&sql, params![before_ms, after, limit], |row| {
            Ok((row.get::<i64>(0)?, row.get::<i64>(1)?, text_column(row, 2)?, row.get::<bool>(3)?))
        })?;
        // Games are in order of creation, so the search ends at the first batch that has no old one.
        games.retain(|&(_, created_ms, ..)| created_ms < before_ms);
        let next = games.last().map(|&(position, ..)| position);
        Ok((games.into_iter().filter_map(|(.., room, is_expired)| is_expired.then_some(room)).collect(), next))
    }

    /// Whether the room's last game ended before `before_ms`.
    pub(in crate::store) fn has_finished_before(self, room: RoomId, before_ms: i64) -> StoreResult<bool> {
        self.exists(
            &format!("SELECT 1 FROM games WHERE {FINISHED_BEFORE} AND room = ?2"),
            params![before_ms, room.as_str()],
        )
    }

    /// An SQL condition that leaves out what another living node owns. Only the owner knows whether it is still in use,
    /// so only the owner may expire it.
    pub(super) fn unless_owned_elsewhere(self, owner: &str) -> String {
        let Connection::Postgres(db) = self.0 else { return String::new() };
        format!("AND {owner} NOT IN (SELECT id FROM nodes WHERE alive AND id <> {})", db.node())
    }

    pub(crate) fn has_chat(self) -> StoreResult<bool> {
        self.exists("SELECT 1 FROM server WHERE has_chat", params![])
    }

    /// The uptime at the last heartbeat on SQLite, from which a restarted server counts on.
    pub(in crate::store) fn saved_uptime(self) -> StoreResult<Uptime> {
        Ok(Uptime(self.one("SELECT uptime FROM server", params![], |row| row.get(0))?.unwrap_or_default()))
    }
}
