//! Schema versions and migrations on PostgreSQL. The version numbers are the same as on SQLite.

use postgres::{Client, Transaction};

use crate::store::sql::postgres_connection::{LOCK_NAMESPACE, NO_TIMEOUTS};
use crate::store::{OpenError, PostgresUrl, StoreError};

/// Migration n, counted from 0, takes a database from version n to n + 1. A released migration is never edited.
pub(super) const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql")];

/// The database's schema version, or 0 if it has none of oxo's tables. It is an error if this build cannot open it.
pub(super) fn version(db: &mut Transaction<'_>, url: &PostgresUrl) -> Result<usize, OpenError> {
    let unusable = |error| OpenError::of(url, StoreError::from(error));
    let sql = "SELECT to_regclass('oxo_schema') IS NOT NULL, current_setting('server_encoding')";
    let facts = db.query_one(sql, &[]).map_err(unusable)?;
    if !matches!(facts.get(1), "UTF8" | "SQL_ASCII") {
        return Err(OpenError::of(url, "its encoding must be UTF8"));
    }
    if !facts.get::<_, bool>(0) {
        return Ok(0);
    }
    let found = db.query_one("SELECT version FROM oxo_schema", &[]).and_then(|row| row.try_get(0)).map_err(unusable)?;
    let known = MIGRATIONS.len() as i64;
    if found > known { Err(OpenError::Newer { database: url.to_string(), found, known }) } else { Ok(found as usize) }
}

/// Applies the missing migrations, and returns the transaction for the caller to commit. If several nodes start
/// together, an advisory lock lets one migrate while the rest wait.
pub(super) fn migrate<'a>(client: &'a mut Client, url: &PostgresUrl) -> Result<Transaction<'a>, OpenError> {
    let unusable = |error| OpenError::of(url, StoreError::from(error));
    let mut db = client.transaction().map_err(unusable)?;
    db.batch_execute(&format!("{NO_TIMEOUTS}; SELECT pg_advisory_xact_lock({LOCK_NAMESPACE}, 1)")).map_err(unusable)?;
    let found = version(&mut db, url)?;
    if found == 0 {
        db.batch_execute("CREATE TABLE oxo_schema AS SELECT 0::bigint AS version").map_err(unusable)?;
    }
    for step in &MIGRATIONS[found..] {
        db.batch_execute(&format!("{step}; UPDATE oxo_schema SET version = version + 1")).map_err(unusable)?;
    }
    Ok(db)
}
