//! Copies a SQLite database into PostgreSQL, and verifies the copy by reading it back.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use postgres::Transaction;
use postgres::binary_copy::{BinaryCopyInWriter, BinaryCopyOutIter};
use postgres::fallible_iterator::FallibleIterator;
use rusqlite::types::ValueRef;

use super::{open_error, schema};
use crate::store::error::StoreResult;
use crate::store::sql::postgres_connection::{AdvisoryLock, Connector};
use crate::store::sql::postgres_dialect::SqlValue;
use crate::store::{Lock, OpenError, PostgresUrl, StoreError, sqlite};

/// The tables and columns whose values come from a sequence. After the copy, each sequence is moved past the copied
/// ids.
const IDENTITY_COLUMNS: [(&str, &str); 6] = [
    ("rooms", "position"),
    ("games", "id"),
    ("ratings", "id"),
    ("tournaments", "position"),
    ("saved_games", "position"),
    ("chat_lines", "position"),
];

/// The stage that [`copy_to_postgres`] has reached.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum CopyStage {
    /// Writing the rows.
    Copying,
    /// Reading the rows back, to compare them with the source.
    Verifying,
}

/// How much [`copy_to_postgres`] copied and verified.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Copied {
    /// The number of players, guests and bots included.
    pub players: u64,
    /// The number of games, finished or not.
    pub games: u64,
    /// The number of rows in all tables.
    pub rows: u64,
}

struct Table {
    name: String,
    columns: String,
    /// The query that selects those columns from SQLite.
    query: String,
    rows: u64,
}

/// One pass over a table. It calls its second argument after each row, and returns the sum of the rows' hashes, a
/// checksum that does not depend on their order.
type Pass<'a> = dyn FnMut(&Table, &mut dyn FnMut()) -> StoreResult<u64> + 'a;

/// Copies a whole SQLite database into PostgreSQL in one transaction, and leaves the source unchanged. This call
/// blocks.
///
/// The source may be of an earlier format. No server may be using either database, and the target must have no players. `progress` is called with the stage,
/// the number of rows done and their total.
pub fn copy_to_postgres(
    source: &Path,
    target: &PostgresUrl,
    mut progress: impl FnMut(CopyStage, u64, u64),
) -> Result<Copied, OpenError> {
    let from = sqlite::open_to_inspect(source)?;
    let _lock = Lock::acquire(source)?;
    let tables = tables(&from).map_err(|error| OpenError::unusable(source, error))?;
    let mut client =
        Connector::new(target)?.connect(AdvisoryLock::Exclusive).map_err(|error| open_error(target, error))?;
    let mut to = schema::migrate(&mut client, target)?;
    let failed = |error: StoreError| match error {
        StoreError::Postgres { .. } => OpenError::of(target, error),
        _ => OpenError::unusable(source, error),
    };
    if !clear_if_unused(&mut to).map_err(failed)? {
        return Err(OpenError::of(target, "it has players already; copy into an empty one"));
    }

    let rows = tables.iter().map(|table| table.rows).sum();
    let mut pass = |stage, each: &mut Pass<'_>| {
        let mut done = 0;
        let mut step = || {
            done += 1;
            (done % 1024 == 0 || done == rows).then(|| progress(stage, done, rows));
        };
        tables.iter().map(|table| each(table, &mut step)).collect::<StoreResult<Vec<_>>>().map_err(failed)
    };
    let written = pass(CopyStage::Copying, &mut |table, step| write(&from, &mut to, table, step))?;
    let found = pass(CopyStage::Verifying, &mut |table, step| read_back(&mut to, table, step))?;
    if let Some(index) = (0..tables.len()).find(|&index| written[index] != found[index]) {
        return Err(OpenError::of(target, format!("the table {} did not read back as written", tables[index].name)));
    }
    finish(&from, to).map_err(failed)?;
    let count = |name| tables.iter().find(|table| table.name == name).map_or(0, |table| table.rows);
    Ok(Copied { players: count("players"), games: count("games"), rows })
}

/// The tables to copy. They are read from the file's own schema, so that a table added later cannot be forgotten here.
fn tables(db: &rusqlite::Connection) -> StoreResult<Vec<Table>> {
    let mut names = db.prepare(
        "SELECT tables.name, group_concat(columns.name, ', ') FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
         WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%' AND tables.name <> 'server'
         AND columns.name <> 'last_event' GROUP BY tables.name",
    )?;
    let table = |row: &rusqlite::Row<'_>| {
        let (name, columns): (String, String) = (row.get(0)?, row.get(1)?);
        let (columns, query) = if name == "events" {
            let query = "SELECT position, events.seq, at, event FROM events JOIN rooms ON rooms.id = room";
            ("room, seq, at, event".into(), query.into())
        } else {
            (columns.clone(), format!("SELECT {columns} FROM {name}"))
        };
        let rows = db.query_row(&format!("SELECT count(*) FROM {name}"), [], |row| row.get(0))?;
        Ok(Table { name, columns, query, rows })
    };
    names.query_and_then([], table)?.collect()
}

/// Returns false if the database has been used. One on which a server was only started holds nothing but the computer
/// opponents, which are deleted.
fn clear_if_unused(db: &mut Transaction<'_>) -> StoreResult<bool> {
    let is_used =
        !db.query("SELECT 1 FROM players WHERE level IS NULL UNION ALL SELECT 1 FROM rooms LIMIT 1", &[])?.is_empty();
    if !is_used {
        db.batch_execute("DELETE FROM players; DELETE FROM claims; UPDATE nodes SET alive = FALSE")?;
    }
    Ok(!is_used)
}

fn write(
    from: &rusqlite::Connection,
    to: &mut Transaction<'_>,
    table: &Table,
    step: &mut dyn FnMut(),
) -> StoreResult<u64> {
    let Table { name, columns, query, .. } = table;
    let (types, mut select) = (types(to, table)?, from.prepare(query)?);
    let mut writer =
        BinaryCopyInWriter::new(to.copy_in(&format!("COPY {name} ({columns}) FROM STDIN BINARY"))?, &types);
    let (mut rows, mut sum) = (select.query([])?, 0_u64);
    while let Some(row) = rows.next()? {
        let values = (0..types.len()).map(|column| row.get_ref(column).map(SqlValue)).collect::<Result<Vec<_>, _>>()?;
        sum = sum.wrapping_add(hash(&values));
        writer.write_raw(values)?;
        step();
    }
    Ok(writer.finish().map(|_| sum)?)
}

fn read_back(db: &mut Transaction<'_>, table: &Table, step: &mut dyn FnMut()) -> StoreResult<u64> {
    let (types, Table { name, columns, .. }) = (types(db, table)?, table);
    let mut rows = BinaryCopyOutIter::new(db.copy_out(&format!("COPY {name} ({columns}) TO STDOUT BINARY"))?, &types);
    let mut sum = 0_u64;
    while let Some(row) = rows.next()? {
        let values = (0..types.len()).map(|column| row.try_get(column)).collect::<Result<Vec<_>, _>>()?;
        sum = sum.wrapping_add(hash(&values));
        step();
    }
    Ok(sum)
}

fn types(db: &mut Transaction<'_>, Table { name, columns, .. }: &Table) -> StoreResult<Vec<postgres::types::Type>> {
    Ok(db.prepare(&format!("SELECT {columns} FROM {name}"))?.columns().iter().map(|it| it.type_().clone()).collect())
}

fn hash(row: &[SqlValue<'_>]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for SqlValue(value) in row {
        match *value {
            ValueRef::Null => 0.hash(&mut hasher),
            ValueRef::Integer(number) => (1, number).hash(&mut hasher),
            ValueRef::Real(number) => (2, number.to_bits()).hash(&mut hasher),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => (3, bytes).hash(&mut hasher),
        }
    }
    hasher.finish()
}

/// Copies the server's own row, advances the sequences, and commits. The copied rooms belong to node 0, which is dead,
/// so giving it the old server's uptime makes their clocks continue from where they stopped.
fn finish(from: &rusqlite::Connection, mut to: Transaction<'_>) -> StoreResult<()> {
    let (uptime, has_chat): (i64, bool) =
        from.query_row("SELECT uptime, has_chat FROM server", [], |row| row.try_into())?;
    // The target was migrated while it was empty, so rows of an earlier format have missed these.
    let version: usize = from.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    schema::BACKFILLS[version..].iter().try_for_each(|sql| to.batch_execute(sql))?;
    to.execute("UPDATE nodes SET uptime = $1 WHERE id = 0", &[&uptime])?;
    schema::use_latest_format(&mut to)?;
    to.execute("UPDATE server SET has_chat = $1", &[&has_chat])?;
    for (table, column) in IDENTITY_COLUMNS {
        to.batch_execute(&format!(
            "SELECT setval(pg_get_serial_sequence('{table}', '{column}'), max({column})) FROM {table}"
        ))?;
    }
    Ok(to.commit()?)
}
