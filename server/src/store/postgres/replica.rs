//! A read-only copy of the database, which takes public lists and profiles off the primary.

use std::time::Instant;

use oxo_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use tokio::time::timeout;

use crate::common::constants::{READING_CONNECTIONS, REPLICA_RETRY, REPLICA_TIMEOUT};
use crate::store::pool::{Pool, Priority};
use crate::store::sql::postgres_connection::{AdvisoryLock, Connector};
use crate::store::sql::{Connection, Reader};
use crate::store::{OpenError, PostgresUrl, StoreError};

pub(in crate::store) struct Replica {
    pool: Pool,
    failed_at: Mutex<Option<Instant>>,
}

impl Replica {
    /// It connects on first use, so a replica that is down does not keep the server from starting.
    pub(super) fn new(url: &PostgresUrl) -> Result<Self, OpenError> {
        let connector = Connector::new(url)?;
        let connections =
            (0..READING_CONNECTIONS).map(|_| Connection::Postgres(connector.connection(AdvisoryLock::None)));
        let pool = Pool::start(connections.collect(), Priority::Low).map_err(|error| OpenError::of(url, error))?;
        Ok(Self { pool, failed_at: None.into() })
    }

    /// Returns `None` if the primary must answer. That includes any refusal, as it may be for something so new that the
    /// replica does not have it yet.
    pub(in crate::store) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, Refusal> + Send + 'static,
    ) -> Option<T> {
        if self.failed_at.lock().is_some_and(|time| time.elapsed() < REPLICA_RETRY) {
            return None;
        }
        let outcome = self.pool.read(|db| Ok::<_, StoreError>(query(db)));
        let failure = match timeout(REPLICA_TIMEOUT, outcome).await {
            Ok(Ok(Err(refusal))) if refusal.code == ErrorCode::Unavailable => "a query has failed".into(),
            Ok(Ok(answer)) => return answer.ok(),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it does not answer".into(),
        };
        tracing::warn!(failure, "lists are read from the primary for a while, in place of the replica");
        *self.failed_at.lock() = Some(Instant::now());
        None
    }
}
