//! `--db`, which names a SQLite file or a PostgreSQL database, and `--sync`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use oxo_server::{Database, Durability};

use crate::error::{may_contain_password, usage_error};
use crate::user_folders;

#[derive(clap::Args)]
pub(crate) struct DatabaseFlag {
    /// A SQLite file, or postgres://USER:PASSWORD@HOST/DATABASE [default: server.db in your data folder]
    #[arg(long, env = "OXO_DB", value_name = "PATH_OR_URL", hide_env_values = true)]
    pub db: Option<PathBuf>,
}

impl DatabaseFlag {
    /// Returns the database that the flag names, or the default SQLite file.
    pub(crate) fn resolve(self) -> Result<Database> {
        self.db.map_or_else(|| user_folders::server_database().map(Database::Sqlite), parse)
    }

    /// Like [`Self::resolve`], but a PostgreSQL URL is a usage error. `advice` ends that error, and says what to do
    /// instead.
    pub(crate) fn resolve_sqlite(self, advice: &str) -> Result<PathBuf> {
        require_sqlite(self.resolve()?, advice)
    }
}

/// Parses a SQLite path or a PostgreSQL URL. This is not a clap value parser, because clap's error message would print
/// the value, which may contain a password.
pub(crate) fn parse(value: PathBuf) -> Result<Database> {
    let text = value.to_string_lossy();
    match text.trim().split_once("://") {
        Some(("postgres" | "postgresql", _)) => Ok(Database::Postgres(text.parse()?)),
        None if text.is_empty() => {
            bail!(usage_error("--db is empty; expected a file's path, or a postgres:// address"))
        }
        None if !text.starts_with("postgres:") && !may_contain_password(&text) => Ok(Database::Sqlite(value)),
        _ => bail!(usage_error("expected a SQLite file's path, or an address that begins with postgres://")),
    }
}

fn require_sqlite(database: Database, advice: &str) -> Result<PathBuf> {
    match database {
        Database::Sqlite(path) => Ok(path),
        other => bail!(usage_error(format!("{other} is not a SQLite file; {advice}"))),
    }
}

/// Parses an argument that must be a SQLite file. `advice` says what to do instead if it is a PostgreSQL URL.
pub(crate) fn parse_sqlite_path(value: PathBuf, advice: &str) -> Result<PathBuf> {
    if value.as_os_str().is_empty() {
        bail!(usage_error("the file's name is empty"))
    } else {
        require_sqlite(parse(value)?, advice)
    }
}

/// The values of `--sync`. Each variant's help names the failure that an acknowledged move survives.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum SyncMode {
    /// A loss of power
    Full,
    /// A crash of the server, but not of the machine. Faster
    Normal,
}

impl From<SyncMode> for Durability {
    fn from(mode: SyncMode) -> Self {
        match mode {
            SyncMode::Full => Self::Full,
            SyncMode::Normal => Self::Normal,
        }
    }
}

/// Rewrites the help of `--db` for a subcommand that does not accept PostgreSQL.
pub(crate) fn sqlite_only_help(db: clap::Arg) -> clap::Arg {
    db.value_name("PATH").help("The SQLite file [default: server.db in your data folder]")
}
