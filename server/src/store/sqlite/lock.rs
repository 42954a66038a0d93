//! One process serves a database. It holds a lock beside it, and writes its address there for others to find.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::store::OpenError;

/// The system drops the lock with the process, so a crash leaves nothing to clean up.
pub(crate) struct Lock {
    _file: File,
    address: PathBuf,
}

impl Lock {
    /// Creates the database's folder if it is missing.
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
        // An owner that crashed has left its address behind.
        lock.publish("").map_err(unusable)?;
        Ok(lock)
    }

    pub(crate) fn publish(&self, address: &str) -> io::Result<()> {
        fs::write(&self.address, address)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // The next owner clears it too, so a failure here does no harm.
        let _ = fs::remove_file(&self.address);
    }
}

fn owner_address(database: &Path) -> Option<String> {
    fs::read_to_string(sibling_path(database, "address")).ok().filter(|address| !address.is_empty())
}

/// Follows links, so that two paths to one database meet at one lock.
fn sibling_path(database: &Path, extension: &str) -> PathBuf {
    fs::canonicalize(database).unwrap_or_else(|_| database.to_owned()).with_added_extension(extension)
}
