//! Schema versions and migrations on SQLite. The schema version is the number of the [`Format`], so it also covers
//! the stored events.

use std::path::Path;

use rusqlite::Connection;

use crate::common::format::Format;
use crate::store::OpenError;

/// Migration n, counted from 0, takes a database from version n to n + 1. A released migration is never edited.
pub(in crate::store) const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];
const _: () = assert!(MIGRATIONS.len() == Format::LATEST as usize);

/// "oxo!" in ASCII. It goes in the field of SQLite's header that identifies the program that a file belongs to.
const APPLICATION_ID: i64 = 0x6F78_6F21;

/// The database's schema version, or 0 if it is empty. It is an error if this build cannot open it.
pub(in crate::store) fn version(db: &Connection, path: &Path) -> Result<usize, OpenError> {
    let number = |sql| db.query_row(sql, [], |row| row.get::<_, i64>(0)).map_err(|e| OpenError::unusable(path, e));
    let (found, known) = (number("PRAGMA user_version")?, MIGRATIONS.len() as i64);
    let is_empty = number("SELECT count(*) FROM sqlite_schema")? == 0;
    if found > known && (is_empty || number("PRAGMA application_id")? == APPLICATION_ID) {
        Err(OpenError::Newer { database: path.display().to_string(), found, known })
    } else if is_empty {
        Ok(0)
    } else if number("PRAGMA application_id")? == APPLICATION_ID && found > 0 {
        Ok(found as usize)
    } else {
        Err(OpenError::unusable(path, "it belongs to another program"))
    }
}

/// Applies the missing migrations in one transaction. It writes even if none is missing, which proves that the file is
/// writable.
pub(in crate::store) fn migrate(db: &mut Connection, version: usize, steps: &[&str]) -> rusqlite::Result<()> {
    let transaction = db.transaction()?;
    steps[version..].iter().try_for_each(|step| transaction.execute_batch(step))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", steps.len() as i64)?;
    transaction.commit()
}
