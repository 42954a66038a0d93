//! The store's queries.

use oxo_protocol::{GameFilter, GameId, PlayerId, RoomId};
use oxo_rules::Seat;
use rusqlite::{Connection, Params, Row, params};
use serde::de::DeserializeOwned;

use super::{PlayerRecord, StoreError, TokenHash};
use crate::room::{Entry, Listing};
use crate::uptime::Uptime;

pub(crate) struct Reader<'a>(pub(super) &'a Connection);

pub(crate) struct ListedGame {
    /// Grows with each game, so it serves as a cursor.
    pub position: i64,
    pub room: RoomId,
    pub listing: Listing,
    /// In the room's latest game.
    pub turn: Option<Seat>,
    pub created_ms: i64,
}

type Found<T> = Result<T, StoreError>;

impl Reader<'_> {
    /// Empty for a room that does not exist.
    pub(crate) fn log(&self, room: RoomId) -> Found<Vec<Entry>> {
        let mut expected = 0;
        self.all("SELECT seq, at, event FROM events WHERE room = ? ORDER BY seq", [room.as_str()], |row| {
            expected += 1;
            if row.get::<_, u64>(0)? != expected {
                return Err(StoreError::Unreadable(format!("event {expected} is missing")));
            }
            Ok(Entry { at: Uptime(row.get(1)?), event: json(row, 2)? })
        })
    }

    pub(crate) fn has_game(&self, game: GameId) -> Found<bool> {
        let sql = "SELECT 1 FROM games WHERE room = ? AND number = ?";
        Ok(!self.all(sql, params![game.room.as_str(), game.number.unwrap_or(1)], |_| Ok(()))?.is_empty())
    }

    pub(crate) fn room_by_key(&self, creator: PlayerId, key: &str) -> Found<Option<RoomId>> {
        let sql = "SELECT id FROM rooms WHERE creator = ? AND create_key = ?";
        Ok(self.all(sql, params![creator.0, key], |row| text(row, 0))?.pop())
    }

    /// The rooms that wait for a move or an answer from `player`.
    pub(crate) fn rooms_waiting_for(&self, player: PlayerId) -> Found<Vec<RoomId>> {
        let sql = "SELECT rooms.id FROM entries INDEXED BY entries_live
                   JOIN games ON games.id = entries.game JOIN rooms ON rooms.id = games.room
                   WHERE entries.player = ? AND entries.live AND rooms.due & entries.seats";
        self.all(sql, [player.0], |row| text(row, 0))
    }

    pub(crate) fn any_clock_runs(&self) -> Found<bool> {
        Ok(!self.all("SELECT 1 FROM rooms WHERE deadline IS NOT NULL LIMIT 1", [], |_| Ok(()))?.is_empty())
    }

    pub(crate) fn rooms_with_deadline_by(&self, time: Uptime) -> Found<Vec<RoomId>> {
        self.all("SELECT id FROM rooms WHERE deadline <= ?", [time.0], |row| text(row, 0))
    }

    /// Up to `limit` games before the position `before`, newest first.
    pub(crate) fn games(
        &self,
        player: PlayerId,
        filter: Option<GameFilter>,
        before: i64,
        limit: u32,
    ) -> Found<Vec<ListedGame>> {
        let positions = match filter {
            Some(GameFilter::Listed) => "SELECT id AS game FROM games WHERE on_show",
            Some(GameFilter::Active) => "SELECT game FROM entries WHERE player = ?1 AND finished = 0",
            Some(GameFilter::Finished) => "SELECT game FROM entries WHERE player = ?1 AND finished = 1",
            _ => "SELECT game FROM entries WHERE player = ?1",
        };
        let sql = format!(
            "SELECT games.id, room, listing, turn, created_ms FROM games JOIN rooms ON rooms.id = games.room
             WHERE games.id IN ({positions} AND game < ?2 ORDER BY game DESC LIMIT ?3) ORDER BY games.id DESC"
        );
        self.all(&sql, params![player.0, before, limit], |row| {
            let turn = row.get::<_, Option<u8>>(3)?.and_then(|seat| seat.try_into().ok());
            let (position, created_ms) = (row.get(0)?, row.get(4)?);
            Ok(ListedGame { position, room: text(row, 1)?, listing: json(row, 2)?, turn, created_ms })
        })
    }

    pub(crate) fn player(&self, id: PlayerId) -> Found<Option<PlayerRecord>> {
        self.player_where("id = ?", [id.0])
    }

    pub(crate) fn player_with_token(&self, token: &TokenHash) -> Found<Option<PlayerRecord>> {
        self.player_where("id = (SELECT player FROM tokens WHERE hash = ? AND expires_ms IS NULL)", [token])
    }

    pub(crate) fn player_of_level(&self, level: &str) -> Found<Option<PlayerRecord>> {
        self.player_where("level = ?", [level])
    }

    pub(super) fn heartbeat(&self) -> Found<Uptime> {
        Ok(Uptime(self.0.query_row("SELECT uptime FROM heartbeat", [], |row| row.get(0))?))
    }

    fn player_where(&self, condition: &'static str, value: impl Params) -> Found<Option<PlayerRecord>> {
        let sql = format!("SELECT id, name, bot, level FROM players WHERE {condition}");
        let player = |row: &Row<'_>| {
            Ok(PlayerRecord { id: PlayerId(row.get(0)?), name: text(row, 1)?, bot: row.get(2)?, level: row.get(3)? })
        };
        Ok(self.all(&sql, value, player)?.pop())
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row<'_>) -> Found<T>) -> Found<Vec<T>> {
        self.0.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }
}

/// A column that holds JSON.
fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Found<T> {
    Ok(serde_json::from_str(&row.get::<_, String>(column)?)?)
}

/// A column that holds a value's plain text.
fn text<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Found<T> {
    Ok(serde_json::from_value(row.get::<_, String>(column)?.into())?)
}
