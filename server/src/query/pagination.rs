//! Keyset pagination. A cursor names the last row of the previous page, so a late page costs no more than the first.

use std::str::FromStr;

use oxo_protocol::limits::{PAGE_DEFAULT, PAGE_MAX, SEARCHED_GAMES};
use oxo_protocol::{ErrorCode, PlayerId, Refusal};

use crate::store::StoreError;

/// The page that a client has asked for.
#[derive(Clone, Copy)]
pub(super) struct Page<Cursor> {
    pub cursor: Option<Cursor>,
    pub limit: u32,
}

impl<Cursor: FromStr + ToString> Page<Cursor> {
    pub(super) fn parse(cursor: Option<String>, limit: Option<u32>) -> Result<Self, Refusal> {
        let bad = |_| Refusal::new(ErrorCode::BadMessage, "Field `cursor` must be the `next` of an earlier page.");
        let cursor = cursor.filter(|text| !text.is_empty()).map(|text| text.parse()).transpose().map_err(bad)?;
        Ok(Self { cursor, limit: limit.unwrap_or(PAGE_DEFAULT).clamp(1, PAGE_MAX) })
    }

    /// Returns the page's rows, and the next page's cursor if there is one. It reads one extra row to find that out.
    pub(super) fn fetch<Row>(
        self,
        read_rows: impl FnOnce(Option<Cursor>, u32) -> Result<Vec<Row>, StoreError>,
        cursor_after: impl FnOnce(&Row) -> Cursor,
    ) -> Result<(Vec<Row>, Option<String>), StoreError> {
        let mut rows = read_rows(self.cursor, self.limit + 1)?;
        let has_more = rows.len() > self.limit as usize;
        rows.truncate(self.limit as usize);
        let next = rows.last().filter(|_| has_more).map(|last| cursor_after(last).to_string());
        Ok((rows, next))
    }
}

impl Page<i64> {
    /// Like [`Self::fetch`], for the rows that `keep` turns into something. `read_rows` takes the position to read below.
    /// It looks at [`SEARCHED_GAMES`] rows at most, so that no search holds a connection for long.
    pub(super) fn search<Row, Kept>(
        self,
        mut read_rows: impl FnMut(i64, u32) -> Result<Vec<(i64, Row)>, StoreError>,
        mut keep: impl FnMut(Row) -> Result<Option<Kept>, StoreError>,
    ) -> Result<(Vec<Kept>, Option<String>), StoreError> {
        let (mut kept, mut before) = (Vec::new(), self.cursor.unwrap_or(i64::MAX));
        for _ in 0..SEARCHED_GAMES / PAGE_MAX {
            let rows = read_rows(before, PAGE_MAX)?;
            let is_last = rows.len() < PAGE_MAX as usize;
            for (position, row) in rows {
                let Some(row) = keep(row)? else {
                    before = position;
                    continue;
                };
                if kept.len() == self.limit as usize {
                    return Ok((kept, Some(before.to_string())));
                }
                kept.push(row);
                before = position;
            }
            if is_last {
                return Ok((kept, None));
            }
        }
        Ok((kept, Some(before.to_string())))
    }
}

/// The asker, for a list of their own games or tournaments. HTTP requests have no asker, and are refused.
pub(super) fn require_asker(asker: Option<PlayerId>) -> Result<PlayerId, Refusal> {
    asker.ok_or_else(|| Refusal::new(ErrorCode::NotAllowed, "A player's own lists are served only on the socket."))
}
