//! Queries for the rooms' chat.

use oxo_protocol::{ChatLine, PlayerId, RoomId};
use oxo_rules::Seat;

use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, text_column};

impl Reader<'_> {
    /// A room's lines, oldest first, with their authors' present names.
    pub(crate) fn chat(self, room: RoomId) -> StoreResult<Vec<ChatLine>> {
        let sql = "SELECT player, seat, text FROM chat_lines WHERE room = ? AND text IS NOT NULL ORDER BY position";
        let rows = self.all(sql, params![room.as_str()], |row| {
            let seat = row.get::<Option<u32>>(1)?.and_then(|index| Seat::all().nth(index as usize));
            Ok((PlayerId(row.get(0)?), seat, text_column(row, 2)?))
        })?;
        rows.into_iter()
            .map(|(player, seat, text)| Ok(ChatLine::new(room, self.player(player)?.who, seat, text)))
            .collect()
    }

    pub(crate) fn has_chat_before(self, before_ms: i64) -> StoreResult<bool> {
        self.exists("SELECT 1 FROM chat_lines WHERE at_ms < ?", params![before_ms])
    }
}
