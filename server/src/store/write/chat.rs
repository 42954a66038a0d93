//! Writes to the rooms' chat. A line holds its author's id and not their name, so that the name can change.

use oxo_protocol::{ChatLine, PlayerId};

use crate::common::constants::{CHAT_LINES_KEPT, EXPIRY_BATCH};
use crate::common::uptime::wall_ms;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, run};

/// Adds a line, and deletes the room's oldest if there are then too many.
pub(super) fn add(db: &Connection, ChatLine { room, who, seat, text, .. }: &ChatLine) -> StoreResult<()> {
    let (room, seat) = (room.as_str(), seat.map(|it| it.index() as i64));
    let sql = "INSERT INTO chat_lines (room, player, seat, text, at_ms) VALUES (?, ?, ?, ?, ?)";
    run(db, sql, params![room, who.player.0, seat, text.as_str(), wall_ms()])?;
    let sql = "DELETE FROM chat_lines WHERE room = ?1
               AND position <= (SELECT position FROM chat_lines WHERE room = ?1 ORDER BY position DESC LIMIT 1 OFFSET ?2)";
    run(db, sql, params![room, CHAT_LINES_KEPT as i64]).map(drop)
}

/// Deletes what a player has said. The rows stay, so that the rooms which have those lines in memory can be found.
pub(super) fn erase(db: &Connection, player: PlayerId) -> StoreResult<()> {
    run(db, "UPDATE chat_lines SET text = NULL WHERE player = ?", params![player.0]).map(drop)
}

/// Deletes one batch of the lines from before this wall-clock time.
pub(super) fn expire(db: &Connection, before_ms: i64) -> StoreResult<()> {
    let sql = "DELETE FROM chat_lines WHERE position IN (SELECT position FROM chat_lines WHERE at_ms < ? LIMIT ?)";
    run(db, sql, params![before_ms, EXPIRY_BATCH]).map(drop)
}
