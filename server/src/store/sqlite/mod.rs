//! SQLite: opening connections, with the settings that the promise of durability rests on.

mod backup;
mod lock;
mod restore;
pub(super) mod schema;
#[cfg(test)]
mod tests;
mod writer;

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

pub use backup::backup;
pub(crate) use lock::Lock;
pub use restore::restore;
pub(super) use writer::Writer;

use super::OpenError;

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
    // SQLite would let every user read it. It gives its log the same mode, and reports whatever is wrong with the path.
    #[cfg(unix)]
    let _ = std::os::unix::fs::OpenOptionsExt::mode(std::fs::File::options().write(true).create_new(true), 0o600)
        .open(path);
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
    // Otherwise the log keeps for good whatever size a long backup or a burst has once given it.
    db.pragma_update(None, "journal_size_limit", 64 << 20).map_err(unusable)?;
    schema::migrate(&mut db, version, schema::MIGRATIONS).map_err(unusable)?;
    Ok(db)
}

/// For a file that no server has vouched for. It takes no lock.
pub(super) fn open_to_inspect(path: &Path) -> Result<Connection, OpenError> {
    // This fails if the user may not look.
    if !(path.try_exists().map_err(|error| OpenError::unusable(path, error))? && path.is_file()) {
        return Err(OpenError::unusable(path, "there is no such file"));
    }
    let db = open_for_reading(path)?;
    match schema::version(&db, path)? {
        0 => Err(OpenError::unusable(path, "it is empty")),
        _ => Ok(db),
    }
}

pub(super) fn open_for_reading(path: &Path) -> Result<Connection, OpenError> {
    open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn open(path: &Path, flags: OpenFlags) -> Result<Connection, OpenError> {
    // As an absolute path, no name has a special meaning to SQLite, as `:memory:` and `file:…` would.
    let file = std::path::absolute(path).map_err(|error| OpenError::unusable(path, error))?;
    let unusable = |error| OpenError::unusable(path, error);
    let db = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX).map_err(unusable)?;
    // In KiB, and half of the default. The pages that play writes fit, and the system caches the rest.
    db.pragma_update(None, "cache_size", -1000).map_err(unusable)?;
    // Rusqlite keeps 16 prepared statements, and the end of one game takes more.
    db.set_prepared_statement_cache_capacity(96);
    // Its default of 5 s, for a lock that some other program holds, would outlast a stopping server's patience.
    db.busy_timeout(std::time::Duration::from_secs(1)).map_err(unusable)?;
    Ok(db)
}
