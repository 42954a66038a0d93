//! Schema versions and migrations on PostgreSQL. The version numbers are the same as on SQLite.
//!
//! An upgrade has two steps, so that it can be made one node at a time. The first new node *migrates*: it adds the new
//! columns, which older nodes ignore. The *version* stays as it is, and with it the [`Format`] that every node writes,
//! until the last older node has gone. Then a node raises it, and from then on older releases are refused.

use postgres::error::SqlState;
use postgres::{Client, Transaction};

use crate::common::format::Format;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::postgres_connection::{LOCK_NAMESPACE, NO_TIMEOUTS};
use crate::store::sql::{self, Connection, Reader, run};
use crate::store::{OpenError, PostgresUrl, StoreError};

/// Migration n, counted from 0, adds what version n + 1 needs. A released migration is never edited.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    concat!(
        include_str!("migrations/2/new_tables.sql"),
        include_str!("migrations/2/backfill.sql"),
        include_str!("migrations/2/alter_tables.sql"),
    ),
];
/// The part of each migration that fills new tables from old ones.
pub(super) const BACKFILLS: [&str; MIGRATIONS.len()] = ["", include_str!("migrations/2/backfill.sql")];
const _: () = assert!(MIGRATIONS.len() == Format::LATEST as usize);

/// How long a migration waits for one table's lock, during which the running nodes queue behind it. It is shorter than
/// PostgreSQL's `deadlock_timeout`, so that in a deadlock the migration gives way and not a move.
const LOCK_TIMEOUT: &str = "SET LOCAL lock_timeout = '100ms'";
/// How many times a migration is tried while other connections hold its tables.
const ATTEMPTS: u32 = 150;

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
    // The first release has no column `migrations`, and its version says the same.
    let sql = "SELECT coalesce((to_jsonb(oxo_schema) ->> 'migrations')::bigint, version) FROM oxo_schema";
    let applied: i64 = db.query_one(sql, &[]).and_then(|row| row.try_get(0)).map_err(unusable)?;
    if let Some(missing @ [_, ..]) = MIGRATIONS.get(applied as usize..) {
        apply(&mut db, missing).map_err(unusable)?;
    }
    if found == 0 {
        use_latest_format(&mut db).map_err(unusable)?;
    }
    Ok(db)
}

/// Applies migrations in a savepoint. If a table is busy, it releases the locks that it has, and tries again.
fn apply(db: &mut Transaction<'_>, migrations: &[&str]) -> Result<(), postgres::Error> {
    let sql =
        format!("{LOCK_TIMEOUT}; {}; UPDATE oxo_schema SET migrations = {}", migrations.join(";"), MIGRATIONS.len());
    let mut attempt =
        || db.transaction().and_then(|mut savepoint| savepoint.batch_execute(&sql).and_then(|()| savepoint.commit()));
    for _ in 1..ATTEMPTS {
        match attempt() {
            Err(error) if error.code() == Some(&SqlState::LOCK_NOT_AVAILABLE) => {
                std::thread::sleep(std::time::Duration::from_millis(100))
            }
            outcome => return outcome,
        }
    }
    attempt()
}

/// Sets the version of a database that no older node is using.
pub(super) fn use_latest_format(db: &mut Transaction<'_>) -> Result<(), postgres::Error> {
    db.execute("UPDATE oxo_schema SET version = $1", &[&(Format::LATEST as i64)]).map(drop)
}

/// The format that may be stored now. This first raises the version, if every living node can read a later one.
pub(super) fn agree_on_format(db: &Connection) -> StoreResult<Format> {
    const READABLE: &str = "(SELECT min(format) FROM nodes WHERE alive)";
    let read = || {
        let sql = format!("SELECT version, version < coalesce({READABLE}, 0) FROM oxo_schema");
        let row = Reader(db).one(&sql, params![], |row| Ok((row.get::<i64>(0)?, row.get::<bool>(1)?)))?;
        row.ok_or_else(|| StoreError::Unreadable("the table oxo_schema is empty".into()))
    };
    let (mut version, can_rise) = read()?;
    if can_rise {
        // The lock waits for nodes that are joining, so the next statement sees them.
        let transaction = sql::Transaction::for_writing(db)?;
        run(db, "SELECT 1 FROM oxo_schema FOR UPDATE", params![])?;
        let is_raised =
            run(db, &format!("UPDATE oxo_schema SET version = {READABLE} WHERE version < {READABLE}"), params![])? > 0;
        (version, _) = read()?;
        transaction.commit()?;
        is_raised.then(|| tracing::info!(version, "every node is upgraded; older releases can no longer join"));
    }
    Ok(Format::up_to(version))
}
