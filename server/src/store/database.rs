//! Opening connections, with the settings that the promise of durability rests on.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::{OpenError, schema};

/// What an acknowledged move survives.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[non_exhaustive]
pub enum Durability {
    /// A loss of power: every commit waits for the disk (`synchronous=FULL`).
    #[default]
    Full,
    /// A crash of the server, but not of the machine (`synchronous=NORMAL`).
    Normal,
}

pub(super) fn open_for_writing(path: &Path, durability: Durability) -> Result<Connection, OpenError> {
    let unusable = |error| OpenError::unusable(path, error);
    let mut db = open(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    // Judged before anything is set, so that a file that is refused is left as it was.
    let version = schema::version(&db, path)?;
    let journal: String = db.query_row("PRAGMA journal_mode = WAL", [], |row| row.get(0)).map_err(unusable)?;
    if journal != "wal" {
        return Err(OpenError::unusable(path, "its file system does not support SQLite's write-ahead log"));
    }
    let synchronous = match durability {
        Durability::Full => "FULL",
        Durability::Normal => "NORMAL",
    };
    db.pragma_update(None, "synchronous", synchronous).map_err(unusable)?;
    // On macOS a plain fsync leaves data in the drive's cache. Other systems ignore this.
    db.pragma_update(None, "fullfsync", durability == Durability::Full).map_err(unusable)?;
    // Overwrites what is deleted wherever that costs no further write, so that an erased name does not linger.
    db.pragma_update(None, "secure_delete", "FAST").map_err(unusable)?;
    schema::migrate(&mut db, version, schema::MIGRATIONS).map_err(unusable)?;
    Ok(db)
}

pub(super) fn open_for_reading(path: &Path) -> Result<Connection, OpenError> {
    open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn open(path: &Path, flags: OpenFlags) -> Result<Connection, OpenError> {
    // As an absolute path, no name has a special meaning to SQLite, as `:memory:` and `file:…` would.
    let file = std::path::absolute(path).map_err(|error| OpenError::unusable(path, error))?;
    let db = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX);
    // Rusqlite keeps 16 prepared statements, and the end of one game takes more.
    db.inspect(|db| db.set_prepared_statement_cache_capacity(64)).map_err(|error| OpenError::unusable(path, error))
}
