//! One connection to PostgreSQL. It is made when it is first needed, and again after it has broken.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::SeqCst;

use postgres::error::SqlState;
use postgres::types::ToSql;
use postgres::{Client, Row, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::param::Params;
use super::postgres_dialect::{SqlValue, translate};
use super::postgres_url::PostgresUrl;
use crate::store::error::StoreResult;
use crate::store::{NodeId, OpenError, StoreError};

/// "oxo!", the first half of the keys of the locks on the whole database.
pub(in crate::store) const LOCK_NAMESPACE: i32 = 0x6F78_6F21;

/// Every query goes by an index, and a plan that was made while its table was small must not be kept when it is large.
/// A commit waits for the disk, whatever the database's default. A node that vanishes lets go of its locks in 5 s.
const SETTINGS: &str = "SET enable_seqscan = off; SET jit = off;
    SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off';
    SET tcp_keepalives_idle = 3; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 2";
/// A node that is frozen inside a transaction has lost it, and its locks, before its lease runs out.
const TIMEOUTS: &str = "SET idle_in_transaction_session_timeout = '3s'; SET statement_timeout = '10s'";
/// For a migration, a copy or a check, inside its transaction.
pub(in crate::store) const NO_TIMEOUTS: &str =
    "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0";

/// What all of a process's connections share.
pub(in crate::store) struct Connector {
    config: postgres::Config,
    tls: MakeRustlsConnect,
    pub application_name: String,
    pub node: AtomicI64,
}

/// The lock that a connection holds on the whole database.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::store) enum AdvisoryLock {
    None,
    /// Beside other nodes of a cluster.
    Shared,
    Exclusive,
}

pub(in crate::store) struct PostgresConnection {
    connector: Arc<Connector>,
    lock: AdvisoryLock,
    connected: RefCell<Option<Connected>>,
    is_in_transaction: Cell<bool>,
}

struct Connected {
    client: Client,
    /// Each with the places of its values, as from [`translate`].
    statements: HashMap<String, (Statement, Vec<usize>)>,
}

impl Connector {
    pub(in crate::store) fn new(url: &PostgresUrl) -> Result<Arc<Self>, OpenError> {
        let tls = MakeRustlsConnect::new(url.tls_roots.client_config().map_err(|cause| OpenError::of(url, cause))?);
        let (mut config, application_name) = (*url.config.clone(), format!("oxo {:08x}", rand::random::<u32>()));
        config.application_name(&application_name);
        Ok(Arc::new(Self { config, tls, application_name, node: AtomicI64::new(0) }))
    }

    pub(in crate::store) fn connection(self: &Arc<Self>, lock: AdvisoryLock) -> Box<PostgresConnection> {
        let (connector, connected) = (Arc::clone(self), RefCell::new(None));
        Box::new(PostgresConnection { connector, lock, connected, is_in_transaction: false.into() })
    }

    pub(in crate::store) fn connect(&self, lock: AdvisoryLock) -> StoreResult<Client> {
        let mut client = self.config.connect(self.tls.clone())?;
        client.batch_execute(&format!("{SETTINGS}; {TIMEOUTS}"))?;
        let lock = match lock {
            AdvisoryLock::None => return Ok(client),
            AdvisoryLock::Shared => "pg_advisory_lock_shared",
            AdvisoryLock::Exclusive => "pg_advisory_lock",
        };
        // It waits a moment, as the database may not yet have noticed that the last holder was killed.
        match client.batch_execute(&format!("SET LOCAL lock_timeout = '1s'; SELECT {lock}({LOCK_NAMESPACE}, 0)")) {
            Err(error) if error.code() == Some(&SqlState::LOCK_NOT_AVAILABLE) => Err(StoreError::InUse),
            locked => Ok(locked.map(|()| client)?),
        }
    }
}

impl PostgresConnection {
    pub(in crate::store) fn node(&self) -> NodeId {
        NodeId(self.connector.node.load(SeqCst))
    }

    pub(in crate::store) fn query(&self, sql: &str, params: Params<'_>) -> StoreResult<Vec<Row>> {
        self.with_values(sql, params, |client, statement, values| client.query(statement, values))
    }

    pub(in crate::store) fn execute(&self, sql: &str, params: Params<'_>) -> StoreResult<usize> {
        self.with_values(sql, params, |client, statement, values| client.execute(statement, values)).map(|n| n as usize)
    }

    /// With values of PostgreSQL's own types, such as arrays.
    pub(in crate::store) fn query_native(&self, sql: &str, values: &[&(dyn ToSql + Sync)]) -> StoreResult<Vec<Row>> {
        self.with_reconnect(|connected| {
            let (statement, _) = connected.prepare(sql)?;
            connected.client.query(&statement, values)
        })
    }

    pub(in crate::store) fn begin(&self, sql: &str) -> StoreResult<()> {
        self.with_reconnect(|connected| connected.client.batch_execute(sql)).map(|()| self.is_in_transaction.set(true))
    }

    pub(in crate::store) fn end(&self, sql: &str) -> StoreResult<()> {
        let ended =
            self.is_in_transaction.get().then(|| self.with_reconnect(|connected| connected.client.batch_execute(sql)));
        self.is_in_transaction.set(false);
        ended.unwrap_or(Ok(()))
    }

    fn with_values<T>(
        &self,
        sql: &str,
        params: Params<'_>,
        run: impl Fn(&mut Client, &Statement, &[&(dyn ToSql + Sync)]) -> Result<T, postgres::Error>,
    ) -> StoreResult<T> {
        let values = Vec::from_iter(params.iter().map(|param| SqlValue(param.value())));
        self.with_reconnect(|connected| {
            let (statement, used) = connected.prepare(sql)?;
            run(&mut connected.client, &statement, &Vec::from_iter(used.iter().map(|&index| &values[index] as _)))
        })
    }

    /// A connection that has lain idle may have been cut, as by a restart. So what fails on an old one is tried on a new
    /// one, unless it is part of a transaction. Every statement that stands alone is safe to repeat.
    fn with_reconnect<T>(&self, run: impl Fn(&mut Connected) -> Result<T, postgres::Error>) -> StoreResult<T> {
        let mut connected = self.connected.borrow_mut();
        match connected.as_mut().map(&run) {
            Some(Err(error)) if is_disconnected(&error) => {
                *connected = None;
                if self.is_in_transaction.get() {
                    return Err(error.into());
                }
            }
            Some(outcome) => return Ok(outcome?),
            None if self.is_in_transaction.get() => return Err(StoreError::Closed),
            None => {}
        }
        Ok(run(connected.insert(Connected { client: self.connector.connect(self.lock)?, statements: HashMap::new() }))?)
    }
}

fn is_disconnected(error: &postgres::Error) -> bool {
    error.as_db_error().is_none_or(|db_error| db_error.parsed_severity() != Some(postgres::error::Severity::Error))
        // It has become a replica.
        || error.code() == Some(&SqlState::READ_ONLY_SQL_TRANSACTION)
}

impl Connected {
    fn prepare(&mut self, sql: &str) -> Result<(Statement, Vec<usize>), postgres::Error> {
        if !self.statements.contains_key(sql) {
            let (text, used) = translate(sql);
            self.statements.insert(sql.into(), (self.client.prepare(&text)?, used));
        }
        Ok(self.statements[sql].clone())
    }
}
