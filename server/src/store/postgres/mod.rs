//! The PostgreSQL backend. Several servers, called nodes, may share one database.
//!
//! `node` has the leases and the ownership of rooms, and `writer` commits writes. `schema` migrates the tables,
//! `copy` imports a SQLite database, and `replica` reads from a standby.

mod copy;
mod node;
mod replica;
mod schema;
mod writer;

use std::sync::Arc;

pub use copy::{Copied, CopyStage, copy_to_postgres};
pub(crate) use node::{ActorId, Node, Owner, Ownership};
pub(super) use replica::Replica;

use super::group_commit::GroupCommit;
use super::pool::{Pool, Priority};
use super::spacing::Spacing;
use super::sql::postgres_connection::{AdvisoryLock, Connector};
use super::sql::{Connection, run};
use super::write::Write;
use super::{OpenError, PostgresUrl, Store, StoreError};
use crate::common::constants::{READING_CONNECTIONS, WRITING_CONNECTIONS};
use crate::common::uptime::{Uptime, UptimeClock};

impl Store {
    /// Connects, and creates or migrates the tables as needed. Nothing can be written before [`Node::join`].
    ///
    /// A server that `is_alone` runs without a cluster. It is refused if any other is running, and keeps all others
    /// out.
    pub(crate) async fn open_postgres(url: &PostgresUrl, is_alone: bool) -> Result<Self, OpenError> {
        let connector = Connector::new(url)?;
        let connection = |lock| Connection::Postgres(connector.connection(lock));
        let unusable = |error| OpenError::of(url, error);
        let pool = |size, lock, priority| {
            Pool::start((0..size).map(|_| connection(lock)).collect(), priority).map_err(unusable)
        };

        let lock = if is_alone { AdvisoryLock::Exclusive } else { AdvisoryLock::Shared };
        let lease_pool = pool(1, lock, Priority::Normal)?;
        let service = lock_and_migrate(&lease_pool, Arc::clone(&connector), url).await?;

        let clock = UptimeClock::counting_from(Uptime::default());
        let appending = connection(AdvisoryLock::None);
        let commit_batch = move |writes: &[Write]| writer::commit_log_appends(&appending, writes);
        let group_commit = GroupCommit::start(commit_batch, clock.clone(), Some(Spacing::new())).map_err(unusable)?;
        let play_pool = pool(READING_CONNECTIONS, AdvisoryLock::None, Priority::Normal)?;
        let list_pool = pool(READING_CONNECTIONS, AdvisoryLock::None, Priority::Low)?;
        let write_pool = pool(WRITING_CONNECTIONS, AdvisoryLock::None, Priority::Normal)?;
        let shared = Arc::default();
        let node = Node {
            connector,
            write_pool,
            lease_pool,
            clock: clock.clone(),
            renewed_at: None.into(),
            failure: None.into(),
            is_alone,
            shared: Arc::clone(&shared),
            service,
        };
        let (archive_queue, node) = (Default::default(), Some(Arc::new(node)));
        Ok(Self { group_commit, play_pool, list_pool, replica: None, archive_queue, clock, shared, node })
    }

    /// Makes [`Self::read_public`] use this copy of the database.
    pub(crate) fn use_replica(&mut self, url: &PostgresUrl) -> Result<(), OpenError> {
        Replica::new(url).map(|replica| self.replica = Some(replica))
    }
}

/// Takes the database's advisory lock on the lease's connection, then migrates. Returns [`Node::service`].
async fn lock_and_migrate(
    lease_pool: &Pool,
    connector: Arc<Connector>,
    url: &PostgresUrl,
) -> Result<String, OpenError> {
    let address = url.clone();
    let work = move |db: &Connection| {
        // The first statement opens the connection, which takes the lock.
        run(db, "SELECT 1", &[])?;
        let mut client = connector.connect(AdvisoryLock::None)?;
        Ok(match schema::migrate(&mut client, &address) {
            Ok(mut db) => {
                let service: String = db.query_one("SELECT service FROM server", &[])?.try_get(0)?;
                Ok(db.commit().map(|()| service)?)
            }
            Err(error) => Err(error),
        })
    };
    lease_pool.run(work).await.map_err(|error| open_error(url, error))?
}

/// Connects for a check, without migrating or taking a lock. It verifies that the tables are oxo's, of a known version.
pub(super) fn open_to_inspect(url: &PostgresUrl) -> Result<Connection, OpenError> {
    let connector = Connector::new(url)?;
    let mut client = connector.connect(AdvisoryLock::None).map_err(|error| open_error(url, error))?;
    if schema::version(&mut client.transaction().map_err(|error| open_error(url, error.into()))?, url)? == 0 {
        return Err(OpenError::of(url, "it has none of oxo's tables"));
    }
    let db = Connection::Postgres(connector.connection(AdvisoryLock::None));
    run(&db, "SET statement_timeout = 0", &[]).map_err(|error| open_error(url, error))?;
    run(&db, "SET idle_in_transaction_session_timeout = 0", &[]).map(|_| db).map_err(|error| open_error(url, error))
}

fn open_error(url: &PostgresUrl, error: StoreError) -> OpenError {
    match error {
        StoreError::InUse => OpenError::InUse { database: url.to_string(), address: None },
        other => OpenError::of(url, other),
    }
}
