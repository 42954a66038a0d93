//! PostgreSQL, which several servers may share.

mod copy;
mod node;
mod schema;
mod writer;

use std::sync::Arc;

pub use copy::{Copied, CopyStage, copy_to_postgres};
pub(crate) use node::{ActorId, Node, Owner, Ownership};

use super::group_commit::GroupCommit;
use super::pool::Pool;
use super::sql::postgres_connection::{AdvisoryLock, Connector};
use super::sql::{Connection, run};
use super::write::Write;
use super::{OpenError, PostgresUrl, Store, StoreError};
use crate::common::constants::{READING_CONNECTIONS, WRITING_CONNECTIONS};
use crate::common::uptime::{Uptime, UptimeClock};

impl Store {
    /// Creates or migrates the tables as needed. Nothing can be written until its node has joined.
    /// A node that `is_alone` is refused if any other runs, and then keeps all others out.
    pub(crate) async fn on_postgres(url: &PostgresUrl, is_alone: bool) -> Result<Self, OpenError> {
        let (connector, lock) =
            (Connector::new(url)?, if is_alone { AdvisoryLock::Exclusive } else { AdvisoryLock::Shared });
        let unusable = |error| OpenError::of(url, error);
        let pool = |count, lock| {
            Pool::start((0..count).map(|_| Connection::Postgres(connector.connection(lock))).collect())
                .map_err(unusable)
        };
        let lease_pool = pool(1, lock)?;
        let (address, migration_connector) = (url.clone(), Arc::clone(&connector));
        let prepare = move |db: &Connection| {
            // This connects, and so takes the lock.
            run(db, "SELECT 1", &[])?;
            let mut client = migration_connector.connect(AdvisoryLock::None)?;
            Ok(match schema::migrate(&mut client, &address) {
                Ok(mut db) => {
                    let service: String = db.query_one("SELECT service FROM server", &[])?.try_get(0)?;
                    Ok(db.commit().map(|()| service)?)
                }
                Err(error) => Err(error),
            })
        };
        let service = lease_pool.run(prepare).await.map_err(|error| open_error(url, error))??;

        let (append_connection, clock) = (
            Connection::Postgres(connector.connection(AdvisoryLock::None)),
            UptimeClock::counting_from(Uptime::default()),
        );
        let group_commit =
            GroupCommit::start(move |writes: &[Write]| writer::commit_log_appends(&append_connection, writes))
                .map_err(unusable)?;
        let (play_pool, query_pool) =
            (pool(READING_CONNECTIONS, AdvisoryLock::None)?, pool(READING_CONNECTIONS, AdvisoryLock::None)?);
        let (write_pool, renewed_at) = (pool(WRITING_CONNECTIONS, AdvisoryLock::None)?, None.into());
        let has_chat = Arc::default();
        let node = Node {
            connector,
            write_pool,
            lease_pool,
            clock: clock.clone(),
            renewed_at,
            is_alone,
            has_chat: Arc::clone(&has_chat),
            service,
        };
        Ok(Self { group_commit, play_pool, query_pool, clock, has_chat, node: Some(Arc::new(node)) })
    }
}

/// For a database that no server has vouched for. It takes no lock.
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
