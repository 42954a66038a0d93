//! PostgreSQL, which several servers may share.

mod copy;
mod node;
mod schema;
mod writer;

use std::sync::Arc;

pub use copy::{Copied, CopyStage, copy_to_postgres};
pub(crate) use node::{ActorId, Node, Owner, Ownership};

use super::group_commit::Queue;
use super::pool::Pool;
use super::sql::postgres_connection::{AdvisoryLock, Dialler};
use super::sql::{Connection, run};
use super::write::Write;
use super::{OpenError, PostgresUrl, Store, StoreError};
use crate::common::constants::{READING_CONNECTIONS, WRITING_CONNECTIONS};
use crate::common::uptime::{Uptime, UptimeClock};

impl Store {
    /// Creates or migrates the tables as needed. Nothing can be written until its node has joined.
    /// A node that `is_alone` is refused if any other runs, and then keeps all others out.
    pub(crate) async fn on_postgres(url: &PostgresUrl, is_alone: bool) -> Result<Self, OpenError> {
        let (dialler, door) = (Dialler::new(url)?, if is_alone { AdvisoryLock::Sole } else { AdvisoryLock::Shared });
        let unusable = |error| OpenError::of(url, error);
        let lane = |count, door| {
            Pool::start((0..count).map(|_| Connection::Postgres(dialler.session(door))).collect()).map_err(unusable)
        };
        let leasing = lane(1, door)?;
        let (address, migrating) = (url.clone(), Arc::clone(&dialler));
        let prepare = move |db: &Connection| {
            // This connects, and so takes the lock.
            run(db, "SELECT 1", &[])?;
            let mut client = migrating.connect(AdvisoryLock::None)?;
            Ok(match schema::migrate(&mut client, &address) {
                Ok(mut db) => {
                    let service: String = db.query_one("SELECT service FROM server", &[])?.try_get(0)?;
                    Ok(db.commit().map(|()| service)?)
                }
                Err(error) => Err(error),
            })
        };
        let service = leasing.run(prepare).await.map_err(|error| refused(url, error))??;

        let (moving, clock) =
            (Connection::Postgres(dialler.session(AdvisoryLock::None)), UptimeClock::counting_from(Uptime::default()));
        let queue = Queue::start(move |writes: &[Write]| writer::commit_moves(&moving, writes)).map_err(unusable)?;
        let (for_play, for_browsing) =
            (lane(READING_CONNECTIONS, AdvisoryLock::None)?, lane(READING_CONNECTIONS, AdvisoryLock::None)?);
        let (writing, renewed_at) = (lane(WRITING_CONNECTIONS, AdvisoryLock::None)?, None.into());
        let has_chat = Arc::default();
        let node = Node {
            dialler,
            writing,
            leasing,
            clock: clock.clone(),
            renewed_at,
            is_alone,
            has_chat: Arc::clone(&has_chat),
            service,
        };
        Ok(Self { queue, for_play, for_browsing, clock, has_chat, node: Some(Arc::new(node)) })
    }
}

/// For a database that no server has vouched for. It takes no lock.
pub(super) fn open_to_inspect(url: &PostgresUrl) -> Result<Connection, OpenError> {
    let dialler = Dialler::new(url)?;
    let mut client = dialler.connect(AdvisoryLock::None).map_err(|error| refused(url, error))?;
    if schema::version(&mut client.transaction().map_err(|error| refused(url, error.into()))?, url)? == 0 {
        return Err(OpenError::of(url, "it has none of oxo's tables"));
    }
    let db = Connection::Postgres(dialler.session(AdvisoryLock::None));
    run(&db, "SET statement_timeout = 0", &[]).map_err(|error| refused(url, error))?;
    run(&db, "SET idle_in_transaction_session_timeout = 0", &[]).map(|_| db).map_err(|error| refused(url, error))
}

fn refused(url: &PostgresUrl, error: StoreError) -> OpenError {
    match error {
        StoreError::Taken => OpenError::InUse { database: url.to_string(), address: None },
        other => OpenError::of(url, other),
    }
}
