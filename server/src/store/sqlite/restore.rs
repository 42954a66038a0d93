//! Restores a database from a backup.
//!
//! Copying the file into place would not do, because SQLite would apply the old database's write-ahead log to it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Lock, backup};
use crate::common::uptime::wall_ms;
use crate::store::OpenError;

/// Replaces `database` with the contents of the backup `copy`. No server may have the database open. Returns the path
/// to which the old database was moved, if there was one.
pub fn restore(copy: &Path, database: &Path) -> Result<Option<PathBuf>, OpenError> {
    let _lock = Lock::acquire(database)?;
    let database = fs::canonicalize(database).unwrap_or_else(|_| database.to_owned());
    let [fresh, old] = ["restoring", "replaced"].map(|it| database.with_added_extension(format!("{it}-{}", wall_ms())));
    // This reads the whole backup, so a file that is damaged or is no backup is refused before anything is moved.
    backup(copy, &fresh)?;
    let swap = || -> io::Result<bool> {
        #[cfg(unix)]
        keep_owner(&database, &fresh)?;
        let existed = rename_if_exists(&database, &old, "")?;
        rename_if_exists(&database, &old, "-wal")?;
        rename_if_exists(&database, &old, "-shm")?;
        fs::rename(&fresh, &database).map(|()| existed)
    };
    let existed = swap().map_err(|error| OpenError::unusable(&database, error))?;
    Ok(existed.then_some(old))
}

/// When run as root, gives the restored file the old one's owner. A service account could not open a file owned by
/// root.
#[cfg(unix)]
fn keep_owner(database: &Path, fresh: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, chown};
    if !rustix::process::geteuid().is_root() {
        return Ok(());
    }
    let owner = fs::metadata(database).or_else(|_| fs::metadata(std::path::absolute(database)?.with_file_name(".")))?;
    [fresh, &database.with_added_extension("lock")]
        .iter()
        .try_for_each(|file| chown(file, Some(owner.uid()), Some(owner.gid())))
}

fn rename_if_exists(from: &Path, to: &Path, suffix: &str) -> io::Result<bool> {
    let [from, to] = [from, to].map(|path| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        name
    });
    match fs::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        moved => moved.map(|()| true),
    }
}
