//! The store's errors: [`OpenError`] for opening a database, and [`StoreError`] for a read or a write.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxo_protocol::{ErrorCode, Refusal};

use crate::common::log_throttle::LogThrottle;
use crate::domain::room::BrokenLog;

pub(super) type StoreResult<T> = Result<T, StoreError>;

/// The reason why a database cannot be served, checked or copied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// Another server has the database open.
    #[error("the database {} is in use by another oxo server{}", .database, at(.address.as_deref()))]
    #[non_exhaustive]
    InUse {
        /// The database's path, or its URL without the credentials.
        database: String,
        /// The address on which the other server listens, if that is known.
        address: Option<String>,
    },
    /// A later release of oxo has migrated the database.
    #[error(
        "the database {} was written by a newer oxo (schema version {found}; this one knows up to {known})",
        .database
    )]
    #[non_exhaustive]
    Newer {
        /// The database's path, or its URL without the credentials.
        database: String,
        /// The database's schema version.
        found: i64,
        /// The latest version that this build can open.
        known: i64,
    },
    /// The database cannot be created, read or written, or it belongs to another program.
    #[error("cannot use the database {database}: {cause}")]
    #[non_exhaustive]
    Unusable {
        /// The database's path, or its URL without the credentials.
        database: String,
        /// The error from the operating system or the database.
        cause: String,
    },
    /// A backup cannot be written.
    #[error("cannot write {}: {cause}", .path.display())]
    #[non_exhaustive]
    Copy {
        /// The path of the backup.
        path: PathBuf,
        /// The error from the operating system or SQLite.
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
    /// A precondition of the write failed, such as a log's expected length, a fencing token or a unique key.
    #[error("the store does not hold what the write expected")]
    Conflict,
    #[error("the store is closed")]
    Closed,
    #[error("the store's code panicked")]
    Panicked,
    #[error("stored data cannot be read: {0}")]
    Unreadable(String),
    /// A stored event has a kind or a field that this release does not know. Unlike damage, an upgrade mends it.
    #[error("an event was stored by a later oxo: {0}")]
    UnknownEvent(String),
    /// The write is in a format that some node of the cluster cannot read yet.
    #[error("the write must wait until every node is upgraded")]
    FormatNotAgreed,
    /// The error is in an `Arc` because one failed commit is reported to every write in its batch.
    #[error(transparent)]
    Sqlite(Arc<rusqlite::Error>),
    #[error("{cause}")]
    Postgres { cause: String, is_outage: bool },
    #[error("another oxo server has the database")]
    InUse,
    #[error("this node's lease has run out")]
    DeclaredDead,
    #[error("NATS cannot be used: {0}")]
    NatsUnreachable(String),
}

impl StoreError {
    /// Whether the whole store is unavailable, as opposed to one read or write being at fault.
    pub(crate) fn is_outage(&self) -> bool {
        use rusqlite::ErrorCode::{
            CannotOpen, DatabaseBusy, DiskFull, FileLockingProtocolFailed, OutOfMemory, ReadOnly, SystemIoFailure,
        };
        let Self::Sqlite(error) = self else {
            return matches!(
                self,
                Self::Postgres { is_outage: true, .. } | Self::InUse | Self::DeclaredDead | Self::NatsUnreachable(_)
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
        // These SQLSTATE classes are: connection exception, invalid transaction state, transaction rollback,
        // insufficient resources, object not in prerequisite state, operator intervention and system error.
        const OUTAGES: [&str; 7] = ["08", "25", "40", "53", "55", "57", "58"];
        match error.as_db_error() {
            Some(db_error) => {
                let is_outage = OUTAGES.iter().any(|class| db_error.code().code().starts_with(class));
                // Only the message is kept, because the error's details quote the contents of rows.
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

impl StoreError {
    /// The refusal for this error, where the caller knows what a conflict means.
    pub(crate) fn conflict_means(self, refusal: impl FnOnce() -> Refusal) -> Refusal {
        if matches!(self, Self::Conflict) { refusal() } else { self.into() }
    }
}

/// Logs the cause for the operator. The client is only told whether to retry.
impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        if let StoreError::UnknownEvent(_) = error {
            // The room keeps its deadline, so it is loaded again at every poll.
            static LOGGED: LogThrottle = LogThrottle::new();
            LOGGED.is_due().then(|| tracing::error!(%error, "a log was refused, and is left as it is"));
            let message = "That was stored by a later release of oxo. This server must be upgraded to open it.";
            return Self::new(ErrorCode::NotAllowed, message);
        }
        if error.is_outage() || matches!(error, StoreError::Closed | StoreError::FormatNotAgreed) {
            // An outage is logged once, where it is detected. Logging each client's every attempt would flood the log.
            tracing::debug!(%error, "the store failed");
        } else if let StoreError::Conflict = error {
            // A node that was taken for dead gets this for each of its rooms, and says so once when it finds out.
            static LOGGED: LogThrottle = LogThrottle::new();
            LOGGED.is_due().then(|| tracing::warn!(%error, "a write was refused"));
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
