//! A thin layer that runs a statement on either database and reads its rows.
//!
//! Statements are written in the SQL that both accept, plus SQLite's `?` placeholders and `INDEXED BY` hints, which
//! `postgres_dialect` translates. Every call here blocks.

pub(super) mod param;
pub(super) mod postgres_connection;
pub(super) mod postgres_dialect;
mod postgres_hosts;
mod postgres_tls;
mod postgres_url;

use rusqlite::params_from_iter;
use rusqlite::types::FromSql;
use serde::de::DeserializeOwned;

pub use postgres_url::{BadUrl, PostgresUrl};

use super::error::{StoreError, StoreResult};
use param::{Params, params};
use postgres_connection::PostgresConnection;
use postgres_dialect::SqlValue;

/// A blocking connection to either database. It belongs to one thread.
pub(super) enum Connection {
    Sqlite(rusqlite::Connection),
    Postgres(Box<PostgresConnection>),
}

pub(super) enum Row<'a> {
    Sqlite(&'a rusqlite::Row<'a>),
    Postgres(&'a postgres::Row),
}

/// A connection on which to run queries, which `read/` defines as its methods. Inside a write, it also sees that
/// transaction's uncommitted changes.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(super) &'a Connection);

impl Reader<'_> {
    /// Runs a query, and converts each row with `read`.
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

    /// Runs a query that returns at most one row.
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

    /// Whether the database has this table. One that is inspected without being migrated may lack the newer ones.
    pub(super) fn has_table(self, name: &str) -> StoreResult<bool> {
        let sql = match self.0 {
            Connection::Sqlite(_) => "SELECT 1 FROM sqlite_schema WHERE name = ?",
            Connection::Postgres(_) => "SELECT 1 WHERE to_regclass(?) IS NOT NULL",
        };
        self.exists(sql, params![name])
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

/// Executes a statement, and returns the number of rows that it changed.
pub(super) fn run(db: &Connection, sql: &str, params: Params<'_>) -> StoreResult<usize> {
    match db {
        Connection::Sqlite(db) => Ok(db.prepare_cached(sql)?.execute(for_sqlite(params))?),
        Connection::Postgres(db) => db.execute(sql, params),
    }
}

fn for_sqlite(params: Params<'_>) -> impl rusqlite::Params {
    params_from_iter(params.iter().map(|param| param.value()))
}

/// A transaction that rolls back on drop unless it is committed. Rusqlite's own type is not used because it parses
/// `BEGIN` and `COMMIT` again each time.
pub(super) struct Transaction<'a>(pub &'a Connection);

impl<'a> Transaction<'a> {
    /// Begins a read transaction, in which every statement sees the same snapshot.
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

/// Fails with [`StoreError::Conflict`] unless `condition` holds.
///
/// A write must make such checks before its first change. On SQLite it shares a transaction with the rest of its batch,
/// which is committed despite the conflict.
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

/// Deserializes a column that holds JSON.
pub(super) fn json_column<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> StoreResult<T> {
    Ok(serde_json::from_str(&row.get::<String>(column)?)?)
}

/// Parses a column that holds a value as plain text, such as an id or a name.
pub(super) fn text_column<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> StoreResult<T> {
    Ok(serde_json::from_value(row.get::<String>(column)?.into())?)
}

pub(super) fn missing_event(seq: u64) -> StoreError {
    StoreError::Unreadable(format!("event {seq} is missing"))
}
