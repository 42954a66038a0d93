//! Running one statement on either database, and reading its columns.
//!
//! Statements are in the SQL that both understand, with SQLite's `?` and `INDEXED BY`.

pub(super) mod param;
pub(super) mod postgres_connection;
pub(super) mod postgres_dialect;
mod postgres_url;

use rusqlite::params_from_iter;
use rusqlite::types::FromSql;
use serde::de::DeserializeOwned;

pub use postgres_url::{BadUrl, PostgresUrl};

use super::error::{StoreError, StoreResult};
use param::Params;
use postgres_connection::PostgresConnection;
use postgres_dialect::SqlValue;

/// Each blocks, and belongs to one thread.
pub(super) enum Connection {
    Sqlite(rusqlite::Connection),
    Postgres(Box<PostgresConnection>),
}

pub(super) enum Row<'a> {
    Sqlite(&'a rusqlite::Row<'a>),
    Postgres(&'a postgres::Row),
}

/// Queries on what is committed or, inside a write, on what is about to be.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(super) &'a Connection);

impl Reader<'_> {
    pub(super) fn all<T>(
        self,
        sql: &str,
        params: Params<'_>,
        mut read: impl FnMut(&Row<'_>) -> StoreResult<T>,
    ) -> StoreResult<Vec<T>> {
        let mut all = Vec::new();
        self.each(sql, params, &mut |row| read(row).map(|item| all.push(item)))?;
        Ok(all)
    }

    /// For a query with at most one row.
    pub(super) fn one<T>(
        self,
        sql: &str,
        params: Params<'_>,
        mut read: impl FnMut(&Row<'_>) -> StoreResult<T>,
    ) -> StoreResult<Option<T>> {
        let mut one = None;
        self.each(sql, params, &mut |row| read(row).map(|item| one = Some(item)))?;
        Ok(one)
    }

    pub(super) fn exists(self, sql: &str, params: Params<'_>) -> StoreResult<bool> {
        Ok(self.one(&format!("{sql} LIMIT 1"), params, |_| Ok(()))?.is_some())
    }

    fn each(self, sql: &str, params: Params<'_>, read: &mut dyn FnMut(&Row<'_>) -> StoreResult<()>) -> StoreResult<()> {
        match self.0 {
            Connection::Sqlite(db) => {
                db.prepare_cached(sql)?.query_and_then(for_sqlite(params), |row| read(&Row::Sqlite(row)))?.collect()
            }
            Connection::Postgres(db) => db.query(sql, params)?.iter().try_for_each(|row| read(&Row::Postgres(row))),
        }
    }
}

/// Returns how many rows it changed.
pub(super) fn run(db: &Connection, sql: &str, params: Params<'_>) -> StoreResult<usize> {
    match db {
        Connection::Sqlite(db) => Ok(db.prepare_cached(sql)?.execute(for_sqlite(params))?),
        Connection::Postgres(db) => db.execute(sql, params),
    }
}

fn for_sqlite(params: Params<'_>) -> impl rusqlite::Params {
    params_from_iter(params.iter().map(|param| param.value()))
}

/// Rolls back unless it is committed. Rusqlite's own would parse `BEGIN` and `COMMIT` anew each time.
pub(super) struct Transaction<'a>(pub &'a Connection);

impl<'a> Transaction<'a> {
    /// All of its statements see the same commit.
    pub(super) fn for_reading(db: &'a Connection) -> StoreResult<Self> {
        Self::begin(db, "BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    }

    pub(super) fn for_writing(db: &'a Connection) -> StoreResult<Self> {
        Self::begin(db, "BEGIN IMMEDIATE", "BEGIN ISOLATION LEVEL READ COMMITTED")
    }

    fn begin(db: &'a Connection, on_sqlite: &str, on_postgres: &str) -> StoreResult<Self> {
        match db {
            Connection::Sqlite(_) => run(db, on_sqlite, &[]).map(drop)?,
            Connection::Postgres(connection) => connection.begin(on_postgres)?,
        }
        Ok(Self(db))
    }

    pub(super) fn commit(self) -> StoreResult<()> {
        self.end("COMMIT")
    }

    fn end(&self, how: &str) -> StoreResult<()> {
        match self.0 {
            Connection::Sqlite(_) => run(self.0, how, &[]).map(drop),
            Connection::Postgres(connection) => connection.end(how),
        }
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        let is_over = matches!(self.0, Connection::Sqlite(db) if db.is_autocommit());
        if !is_over && let Err(error) = self.end("ROLLBACK") {
            tracing::debug!(%error, "a transaction was not rolled back");
        }
    }
}

/// A conflict unless `condition`. It must come before the write's first change, which SQLite does not roll back.
pub(super) fn conflict_unless(condition: bool) -> StoreResult<()> {
    condition.then_some(()).ok_or(StoreError::Conflict)
}

impl Row<'_> {
    pub(super) fn get<T: FromSql>(&self, column: usize) -> StoreResult<T> {
        match self {
            Self::Sqlite(row) => Ok(row.get(column)?),
            Self::Postgres(row) => {
                let SqlValue(value) = row.try_get(column)?;
                T::column_result(value).map_err(|error| StoreError::Unreadable(error.to_string()))
            }
        }
    }
}

/// A column that holds JSON.
pub(super) fn json_column<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> StoreResult<T> {
    Ok(serde_json::from_str(&row.get::<String>(column)?)?)
}

/// A column that holds a value's plain text.
pub(super) fn text_column<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> StoreResult<T> {
    Ok(serde_json::from_value(row.get::<String>(column)?.into())?)
}

/// The events of a log, from rows of `seq` and then the rest. None may be missing.
pub(super) fn checking_seq<T>(
    mut read: impl FnMut(&Row<'_>) -> StoreResult<T>,
) -> impl FnMut(&Row<'_>) -> StoreResult<T> {
    let mut expected = 0;
    move |row| {
        expected += 1;
        if row.get::<u64>(0)? == expected { read(row) } else { Err(missing_event(expected)) }
    }
}

pub(super) fn missing_event(seq: u64) -> StoreError {
    StoreError::Unreadable(format!("event {seq} is missing"))
}
