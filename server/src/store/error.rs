//! What can go wrong with the store, at start-up and later.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxo_protocol::{ErrorCode, Refusal};

use crate::domain::room::BrokenLog;

pub(super) type StoreResult<T> = Result<T, StoreError>;

/// Why a database cannot be served, checked or copied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// Another process serves it.
    #[error("the database {} is in use by another oxo server{}", .database, at(.address.as_deref()))]
    #[non_exhaustive]
    InUse {
        /// Its path, or its address without the credentials.
        database: String,
        /// Where that server listens, once it does.
        address: Option<String>,
    },
    /// A later release has migrated it.
    #[error(
        "the database {} was written by a newer oxo (schema version {found}; this one knows up to {known})",
        .database
    )]
    #[non_exhaustive]
    Newer {
        /// As above.
        database: String,
        /// Its schema version.
        found: i64,
        /// The latest version that this build can open.
        known: i64,
    },
    /// It cannot be created, read or written, or it is another program's.
    #[error("cannot use the database {database}: {cause}")]
    #[non_exhaustive]
    Unusable {
        /// As above.
        database: String,
        /// What the system or the database said.
        cause: String,
    },
    /// A backup of it cannot be written.
    #[error("cannot write {}: {cause}", .path.display())]
    #[non_exhaustive]
    Copy {
        /// The backup.
        path: PathBuf,
        /// What the system or SQLite said.
        cause: String,
    },
}

impl OpenError {
    pub(crate) fn unusable(path: &Path, cause: impl ToString) -> Self {
        Self::of(path.display(), cause)
    }

    pub(crate) fn of(database: impl ToString, cause: impl ToString) -> Self {
        Self::Unusable { database: database.to_string(), cause: cause.to_string() }
    }
}

fn at(address: Option<&str>) -> String {
    address.map(|address| format!(", at {address}")).unwrap_or_default()
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("the store does not hold what the write expected")]
    Conflict,
    #[error("the store is closed")]
    Closed,
    #[error("the store's code panicked")]
    Panicked,
    #[error("stored data cannot be read: {0}")]
    Unreadable(String),
    /// Shared, because one failed commit fails every job in it.
    #[error(transparent)]
    Sqlite(Arc<rusqlite::Error>),
    #[error("{cause}")]
    Postgres { cause: String, is_outage: bool },
    #[error("another oxo server has the database")]
    InUse,
    #[error("this node's lease has run out")]
    DeclaredDead,
    #[error("NATS does not answer")]
    NatsUnreachable,
}

impl StoreError {
    /// Whether it is the store as a whole that fails, and not one piece of work.
    pub(crate) fn is_outage(&self) -> bool {
        use rusqlite::ErrorCode::{
            CannotOpen, DatabaseBusy, DiskFull, FileLockingProtocolFailed, OutOfMemory, ReadOnly, SystemIoFailure,
        };
        let Self::Sqlite(error) = self else {
            return matches!(
                self,
                Self::Postgres { is_outage: true, .. } | Self::InUse | Self::DeclaredDead | Self::NatsUnreachable
            );
        };
        let outages =
            [DiskFull, SystemIoFailure, DatabaseBusy, ReadOnly, CannotOpen, OutOfMemory, FileLockingProtocolFailed];
        error.sqlite_error_code().is_some_and(|code| outages.contains(&code))
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, Utf8Error};
        let is_garbled = matches!(
            error,
            FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..) | Utf8Error(..)
        );
        if is_garbled || error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseCorrupt) {
            Self::Unreadable(error.to_string())
        } else {
            Self::Sqlite(Arc::new(error))
        }
    }
}

impl From<postgres::Error> for StoreError {
    fn from(error: postgres::Error) -> Self {
        // By the class of its code: connection, transaction state, rollback, resources, state, operator, system.
        const OUTAGES: [&str; 7] = ["08", "25", "40", "53", "55", "57", "58"];
        match error.as_db_error() {
            Some(db_error) => {
                let is_outage = OUTAGES.iter().any(|class| db_error.code().code().starts_with(class));
                // Without its details, which quote rows.
                Self::Postgres { cause: db_error.message().into(), is_outage }
            }
            None => {
                let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
                Self::Postgres { cause: Vec::from_iter(causes.map(ToString::to_string)).join(": "), is_outage: true }
            }
        }
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<BrokenLog> for StoreError {
    fn from(error: BrokenLog) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// The cause is for the operator's log. The client only learns whether to try again.
impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        if error.is_outage() || matches!(error, StoreError::Closed) {
            // An outage is logged once, where it is found; every client's every attempt would fill the log.
            tracing::debug!(%error, "the store failed");
        } else {
            tracing::error!(%error, "the store failed");
        }
        if matches!(error, StoreError::Unreadable(_)) {
            return Self::new(
                ErrorCode::Damaged,
                "The server's record of that is damaged. Its operator has been told.",
            );
        }
        Self::new(ErrorCode::Unavailable, "The server cannot reach its store just now. Try again in a moment.")
    }
}
