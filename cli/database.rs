//! `--db`, which names a SQLite file or a PostgreSQL database.

use std::path::PathBuf;

use anyhow::{Result, bail};
use oxo_server::Database;

use crate::folders;

#[derive(clap::Args)]
pub(crate) struct DatabaseFlag {
    /// A SQLite file, or postgres://USER:PASSWORD@HOST/DATABASE [default: server.db in your data folder]
    #[arg(long, env = "OXO_DB", value_name = "PATH_OR_URL", hide_env_values = true)]
    db: Option<PathBuf>,
}

impl DatabaseFlag {
    pub(crate) fn any(self) -> Result<Database> {
        self.db.map_or_else(|| folders::server_database().map(Database::from), read)
    }

    /// `instead` says what to do about a PostgreSQL database.
    pub(crate) fn file(self, instead: &str) -> Result<PathBuf> {
        file(self.any()?, instead)
    }
}

/// Not for clap to do, whose error would repeat the password.
pub(crate) fn read(given: PathBuf) -> Result<Database> {
    let text = given.to_string_lossy();
    match text.trim().split_once("://") {
        Some(("postgres" | "postgresql", _)) => Ok(Database::Postgres(text.parse()?)),
        None if text.is_empty() => bail!("--db is empty; expected a file's path, or a postgres:// address"),
        None if !text.contains("password=") => Ok(Database::Sqlite(given)),
        _ => bail!("expected a SQLite file's path, or an address that begins with postgres://"),
    }
}

pub(crate) fn file(database: Database, instead: &str) -> Result<PathBuf> {
    match database {
        Database::Sqlite(path) => Ok(path),
        other => bail!("{other} is not a SQLite file; {instead}"),
    }
}
