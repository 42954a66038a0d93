//! Queries for the rooms' chat.

use std::collections::{BTreeMap, BTreeSet};

use oxo_protocol::{ChatLine, PlayerId, RoomId};

use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, text_column};

impl Reader<'_> {
    /// A room's lines, oldest first, with their authors' present names.
    pub(crate) fn chat(self, room: RoomId) -> StoreResult<Vec<ChatLine>> {
        let sql = "SELECT player, seat, text FROM chat_lines WHERE room = ? AND text IS NOT NULL ORDER BY position";
        let rows = self.all(sql, params![room.as_str()], |row| {
            let seat = row.get::<Option<u8>>(1)?.and_then(|seat| seat.try_into().ok());
            Ok((PlayerId(row.get(0)?), seat, text_column(row, 2)?))
        })?;
        let ids = BTreeSet::from_iter(rows.iter().map(|&(player, ..)| player));
        let authors =
            ids.into_iter().map(|id| Ok((id, self.player(id)?.who))).collect::<StoreResult<BTreeMap<_, _>>>()?;
        Ok(rows.into_iter().map(|(id, seat, text)| ChatLine::new(room, authors[&id].clone(), seat, text)).collect())
    }

    pub(crate) fn has_chat_before(self, before_ms: i64) -> StoreResult<bool> {
        self.exists("SELECT 1 FROM chat_lines WHERE at_ms < ?", params![before_ms])
    }
}
