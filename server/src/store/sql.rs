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

/// The events of a log, from rows of `seq` and then the rest. None may be missing.
pub(super) fn numbered<T>(mut read: impl FnMut(&Row<'_>) -> Found<T>) -> impl FnMut(&Row<'_>) -> Found<T> {
    let mut expected = 0;
    move |row| {
        expected += 1;
        if row.get::<_, u64>(0)? != expected {
            return Err(StoreError::Unreadable(format!("event {expected} is missing")));
        }
        read(row)
    }
}
