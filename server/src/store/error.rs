//! What can go wrong with the store, at start-up and later.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxo_protocol::{ErrorCode, Refusal};

use crate::room::BrokenLog;

/// Why a database cannot be served.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// Another process serves it.
    #[error("the database {} is in use by another oxo server{}", .path.display(), at(.address.as_deref()))]
    InUse {
        /// The database.
        path: PathBuf,
        /// Where that server listens, once it does.
        address: Option<String>,
    },
    /// A later release has migrated it.
    #[error(
        "the database {} was written by a newer oxo (schema version {found}; this one knows up to {known})",
        .path.display()
    )]
    Newer {
        /// The database.
        path: PathBuf,
        /// Its schema version.
        found: i64,
        /// The latest version that this build can open.
        known: i64,
    },
    /// It cannot be created, read or written, or it is another program's.
    #[error("cannot use the database {}: {cause}", .path.display())]
    Unusable {
        /// The database.
        path: PathBuf,
        /// What the system or SQLite said.
        cause: String,
    },
}

impl OpenError {
    pub(crate) fn unusable(path: &Path, cause: impl ToString) -> Self {
        Self::Unusable { path: path.to_owned(), cause: cause.to_string() }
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
    #[error("stored data cannot be read: {0}")]
    Unreadable(String),
    /// Shared, because one failed commit fails every job in it.
    #[error(transparent)]
    Sqlite(Arc<rusqlite::Error>),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(Arc::new(error))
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

/// The cause is for the operator's log. The client only learns to try again.
impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "the store failed");
        Self::new(ErrorCode::Unavailable, "The server cannot reach its store just now. Try again in a moment.")
    }
}
