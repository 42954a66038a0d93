//! The SQLite backend, which one process uses at a time. This file opens connections, with the settings that durability
//! depends on.
//!
//! `writer` commits writes, `lock` keeps other servers out, and `schema` migrates the tables. `backup` and `restore`
//! are for the operator.

mod backup;
mod lock;
mod restore;
pub(super) mod schema;
#[cfg(test)]
mod tests;
mod writer;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags};

pub use backup::backup;
pub(crate) use lock::Lock;
pub use restore::restore;
use writer::Writer;

use super::error::StoreResult;
use super::group_commit::GroupCommit;
use super::pool::{Pool, Priority};
use super::shared_state::SharedState;
use super::write::Write;
use super::{ActorId, OpenError, Reader, Store, sql};
use crate::common::constants::READING_CONNECTIONS;
use crate::common::format::Format;
use crate::common::uptime::{Uptime, UptimeClock};

/// The kind of failure that an acknowledged move is guaranteed to survive.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[non_exhaustive]
pub enum Durability {
    /// A loss of power: every commit waits for the disk (`synchronous=FULL`).
    #[default]
    Full,
    /// A crash of the server, but not of the machine (`synchronous=NORMAL`).
    Normal,
}

impl Store {
    /// Opens the file that `lock` guards, creating or migrating it as needed. This call blocks. With `counts_by_name`,
    /// results go to the offline leaderboard instead of the players' standings.
    pub(crate) fn open_sqlite(
        path: &Path,
        lock: Arc<Lock>,
        durability: Durability,
        counts_by_name: bool,
    ) -> Result<Self, OpenError> {
        let connection = sql::Connection::Sqlite(open_for_writing(path, durability)?);
        let (uptime, shared) = resume(Reader(&connection)).map_err(|error| OpenError::unusable(path, error))?;
        let clock = UptimeClock::counting_from(uptime);
        let mut writer = Writer::new(connection, lock, clock.clone(), counts_by_name);
        let unusable = |error| OpenError::unusable(path, error);
        let group_commit = GroupCommit::start(move |writes: &[Write]| writer.commit_batch(writes), clock.clone(), None)
            .map_err(unusable)?;
        let read_pool = |size, priority| {
            let connections = (0..size).map(|_| open_for_reading(path).map(sql::Connection::Sqlite));
            Pool::start(connections.collect::<Result<_, _>>()?, priority).map_err(unusable)
        };
        Ok(Self {
            group_commit,
            play_pool: read_pool(1, Priority::Normal)?,
            list_pool: read_pool(READING_CONNECTIONS, Priority::Low)?,
            replica: None,
            archive_queue: Default::default(),
            clock,
            shared: Arc::new(shared),
            node: None,
        })
    }
}

fn open_for_writing(path: &Path, durability: Durability) -> Result<Connection, OpenError> {
    let unusable = |error| OpenError::unusable(path, error);
    // Create the file with mode 0600 first, because SQLite would make it readable by every user. SQLite gives its
    // write-ahead log the same mode. An error is ignored, since opening the file reports any problem with the path.
    #[cfg(unix)]
    let _ = std::os::unix::fs::OpenOptionsExt::mode(std::fs::File::options().write(true).create_new(true), 0o600)
        .open(path);
    let mut db = open(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    // The version is checked before any setting is changed, so that a file that is refused stays untouched.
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
    // Deleted data is overwritten wherever that costs no extra I/O, so that an erased name does not linger in the file.
    db.pragma_update(None, "secure_delete", "FAST").map_err(unusable)?;
    // Without a limit, the write-ahead log never shrinks after a long backup or a burst of writes has grown it.
    db.pragma_update(None, "journal_size_limit", 64 << 20).map_err(unusable)?;
    schema::migrate(&mut db, version, schema::MIGRATIONS).map_err(unusable)?;
    Ok(db)
}

/// Reads where the last run left off: its uptime, and the games and tournaments that its end interrupted.
fn resume(db: Reader<'_>) -> StoreResult<(Uptime, SharedState)> {
    let (uptime, mut shared) = (db.saved_uptime()?, SharedState::default());
    let rooms = db.rooms_with_deadline_by(Uptime(i64::MAX as u64))?.into_iter().map(ActorId::Room);
    let tournaments = db.busy_tournaments()?.into_iter().map(ActorId::Tournament);
    shared.interrupted = rooms.chain(tournaments).map(|actor| (actor, uptime)).collect();
    shared.has_chat = db.has_chat()?.into();
    shared.set_format(Format::LATEST);
    Ok((uptime, shared))
}

/// Opens a file read-only for a check, a backup or a copy, without migrating or taking the lock. It verifies that the
/// file is oxo's, of a known version.
pub(super) fn open_to_inspect(path: &Path) -> Result<Connection, OpenError> {
    // Unlike `is_file`, `try_exists` reports a missing permission as an error.
    if !(path.try_exists().map_err(|error| OpenError::unusable(path, error))? && path.is_file()) {
        return Err(OpenError::unusable(path, "there is no such file"));
    }
    let checked = |db: Connection| match schema::version(&db, path)? {
        0 => Err(OpenError::unusable(path, "it is empty")),
        _ => Ok(db),
    };
    open_for_reading(path).and_then(checked).or_else(|error| {
        // Even a reader creates the write-ahead log, which fails on a read-only disk. A server that has the file open, or
        // has crashed, leaves one. So with none, the file is complete and nothing is changing it.
        let file = std::fs::canonicalize(path).map_err(|error| OpenError::unusable(path, error))?;
        let name = file.as_os_str().as_encoded_bytes();
        if Path::new(&format!("{}-wal", file.display())).exists() {
            return Err(error);
        }
        let uri = format!("file:{}?immutable=1", percent_encode(name, NON_ALPHANUMERIC));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        Connection::open_with_flags(uri, flags).map_err(|_| error).and_then(checked)
    })
}

fn open_for_reading(path: &Path) -> Result<Connection, OpenError> {
    open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn open(path: &Path, flags: OpenFlags) -> Result<Connection, OpenError> {
    // An absolute path keeps SQLite from giving a special meaning to names such as `:memory:` and `file:…`.
    let file = std::path::absolute(path).map_err(|error| OpenError::unusable(path, error))?;
    let unusable = |error| OpenError::unusable(path, error);
    let db = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX).map_err(unusable)?;
    // A negative size is in KiB, so this is half of the default. The pages that moves write fit, and the operating
    // system caches the rest.
    db.pragma_update(None, "cache_size", -1000).map_err(unusable)?;
    // Rusqlite caches 16 prepared statements by default, and recording the end of one game uses more than that.
    db.set_prepared_statement_cache_capacity(96);
    // If another program holds a lock, the default wait of 5 s would be longer than the server's shutdown timeout.
    db.busy_timeout(Duration::from_secs(1)).map_err(unusable)?;
    Ok(db)
}
