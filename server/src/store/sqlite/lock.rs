//! The file lock that lets only one server use a SQLite database. The holder also writes its address to a file beside
//! the database, so that another process can connect to it instead.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::store::OpenError;

/// An exclusive lock on `<database>.lock`. The operating system releases it when the process ends, so a crash leaves no
/// stale lock.
pub(crate) struct Lock {
    _file: File,
    /// The path of the file `<database>.address`.
    address: PathBuf,
}

impl Lock {
    /// Takes the lock without waiting. It creates the database's folder if that is missing.
    pub(crate) fn acquire(database: &Path) -> Result<Self, OpenError> {
        let unusable = |error: io::Error| OpenError::unusable(database, error);
        if database.is_dir() {
            return Err(OpenError::unusable(database, "it is a folder; name a file in it"));
        }
        fs::create_dir_all(database.parent().unwrap_or(database)).map_err(unusable)?;
        let file = File::create(sibling_path(database, "lock")).map_err(unusable)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
            Err(TryLockError::WouldBlock) => {
                return Err(OpenError::InUse {
                    database: database.display().to_string(),
                    address: owner_address(database),
                });
            }
        }
        let lock = Self { _file: file, address: sibling_path(database, "address") };
        // Clear any address that was left behind by a holder that crashed.
        lock.publish("").map_err(unusable)?;
        Ok(lock)
    }

    /// Writes the address on which this server listens, for other processes to find.
    pub(crate) fn publish(&self, address: &str) -> io::Result<()> {
        fs::write(&self.address, address)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // The next holder clears the file too, so a failure here does no harm.
        let _ = fs::remove_file(&self.address);
    }
}

fn owner_address(database: &Path) -> Option<String> {
    fs::read_to_string(sibling_path(database, "address")).ok().filter(|address| !address.is_empty())
}

/// The database's path with an extension added. Symbolic links are resolved, so that two paths to one database lead to
/// the same lock.
fn sibling_path(database: &Path, extension: &str) -> PathBuf {
    fs::canonicalize(database).unwrap_or_else(|_| database.to_owned()).with_added_extension(extension)
}
