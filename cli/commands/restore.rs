//! `oxo restore`: replaces a SQLite database with a backup.

use std::path::PathBuf;

use anyhow::Result;

use crate::flags::database::{self, DatabaseFlag};
use crate::{output, progress};

/// Put a backup in the place of a database whose server is stopped. The old one is kept beside it
#[derive(clap::Args)]
#[command(mut_arg("db", database::sqlite_only_help))]
pub(super) struct Arguments {
    #[command(flatten)]
    database: DatabaseFlag,
    /// What `oxo backup` wrote
    backup: PathBuf,
}

pub(super) fn run(Arguments { database, backup }: Arguments) -> Result<()> {
    let spinner = progress::spinner("copying");
    let (backup, file) =
        (database::parse_sqlite_path(backup, "use pg_restore")?, database.resolve_sqlite("use pg_restore")?);
    let old = oxo_server::restore(&backup, &file)?;
    drop(spinner);
    let kept = old.map(|path| format!("; the old database is now {}", path.display()));
    Ok(output::print_line(format_args!("restored {}{}", file.display(), kept.unwrap_or_default()))?)
}
