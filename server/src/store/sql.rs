//! Running one statement, and reading its columns.

use rusqlite::{Connection, Params, Row};
use serde::de::DeserializeOwned;

use super::StoreError;

pub(super) type Found<T> = Result<T, StoreError>;

/// Queries on what is committed or, inside the writer, on what is about to be.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(super) &'a Connection);

impl Reader<'_> {
    pub(super) fn all<T>(
        self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> Found<T>,
    ) -> Found<Vec<T>> {
        self.0.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }

    pub(super) fn one<T>(
        self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> Found<T>,
    ) -> Found<Option<T>> {
        self.0.prepare_cached(sql)?.query_and_then(params, read)?.next().transpose()
    }

    pub(super) fn any(self, sql: &str, params: impl Params) -> Found<bool> {
        Ok(self.0.prepare_cached(sql)?.exists(params)?)
    }
}

/// Returns how many rows it changed.
pub(super) fn run(db: &Connection, sql: &str, params: impl Params) -> Found<usize> {
    Ok(db.prepare_cached(sql)?.execute(params)?)
}

/// Rolls back unless it is committed. Rusqlite's own would parse `BEGIN` and `COMMIT` anew each time.
pub(super) struct Transaction<'a>(pub &'a Connection);

impl<'a> Transaction<'a> {
    pub(super) fn for_reading(db: &'a Connection) -> Found<Self> {
        run(db, "BEGIN", []).map(|_| Self(db))
    }

    pub(super) fn for_writing(db: &'a Connection) -> Found<Self> {
        run(db, "BEGIN IMMEDIATE", []).map(|_| Self(db))
    }

    pub(super) fn commit(self) -> Found<()> {
        run(self.0, "COMMIT", []).map(drop)
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if !self.0.is_autocommit()
            && let Err(error) = run(self.0, "ROLLBACK", [])
        {
            tracing::warn!(%error, "a transaction was not rolled back");
        }
    }
}

/// A conflict unless `holds`. It must come before the job's first change, which is not rolled back.
pub(super) fn require(holds: bool) -> Found<()> {
    holds.then_some(()).ok_or(StoreError::Conflict)
}

/// A column that holds JSON.
pub(super) fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Found<T> {
    Ok(serde_json::from_str(&row.get::<_, String>(column)?)?)
}

/// A column that holds a value's plain text.
pub(super) fn text<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Found<T> {
    Ok(serde_json::from_value(row.get::<_, String>(column)?.into())?)
}

pub(super) fn missing(seq: u64) -> StoreError {
    StoreError::Unreadable(format!("event {seq} is missing"))
}
