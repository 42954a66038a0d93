//! Takes a consistent backup of a database, even while a server has it open.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::store::OpenError;

/// Writes everything that is committed in `database` to the new file `copy`. The file appears complete or not at all.
pub fn backup(database: &Path, copy: &Path) -> Result<(), OpenError> {
    let db = super::open_to_inspect(database)?;
    let failed = |cause: String| OpenError::Copy { path: copy.into(), cause };
    if copy.symlink_metadata().is_ok() {
        return Err(failed("it exists already".into()));
    }
    let partial = std::path::absolute(copy.with_added_extension(format!("{}.partial", std::process::id())));
    let partial = partial.map_err(|error| failed(error.to_string()))?;
    let write = || -> io::Result<()> {
        let folder = partial.parent().unwrap_or(&partial);
        fs::create_dir_all(folder)?;
        let file = File::create_new(&partial)?;
        file.set_permissions(fs::metadata(database)?.permissions())?;
        let name = partial.to_str().ok_or_else(|| io::Error::other("its name is not UTF-8"))?;
        db.execute("VACUUM INTO ?", [name]).map_err(io::Error::other)?;
        file.sync_all()?;
        fs::rename(&partial, copy)?;
        // Syncing the folder makes the rename durable. Windows cannot open a folder, and does not need this step.
        if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    };
    write().map_err(|error| {
        // The partial file may never have been created.
        let _ = fs::remove_file(&partial);
        failed(error.to_string())
    })
}
