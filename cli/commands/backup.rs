//! `oxo backup`: copies a SQLite database, even while it is in use.

use std::path::PathBuf;

use anyhow::Result;

use crate::flags::database::{self, DatabaseFlag};
use crate::progress;

/// Copy a database, whole, while its server runs
#[derive(clap::Args)]
#[command(mut_arg("db", database::sqlite_only_help))]
pub(super) struct Arguments {
    #[command(flatten)]
    database: DatabaseFlag,
    /// The copy: a file that does not exist yet
    dest: PathBuf,
}

pub(super) fn run(Arguments { database, dest }: Arguments) -> Result<()> {
    let _spinner = progress::spinner("copying");
    Ok(oxo_server::backup(
        &database.resolve_sqlite("use pg_dump")?,
        &database::parse_sqlite_path(dest, "use oxo migrate")?,
    )?)
}
