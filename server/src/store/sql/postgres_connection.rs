//! A connection to PostgreSQL that connects on first use, reconnects after a failure, and caches prepared statements.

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
use super::postgres_hosts::Hosts;
use super::postgres_url::PostgresUrl;
use crate::store::error::StoreResult;
use crate::store::{NodeId, OpenError, StoreError};

/// "oxo!" in ASCII. It is the first half of the key of each advisory lock that covers the whole database.
pub(in crate::store) const LOCK_NAMESPACE: i32 = 0x6F78_6F21;

/// The settings of every connection:
///
/// - Sequential scans are off. Every query has an index, and a plan cached while a table was small must not scan it
///   once it is large.
/// - A commit waits for the disk, whatever the database's default.
/// - TCP keepalives make the database release a vanished node's locks within 5 s.
const SETTINGS: &str = "SET enable_seqscan = off; SET jit = off;
    SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off';
    SET tcp_keepalives_idle = 3; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 2";
/// With these, a node that freezes inside a transaction loses the transaction and its locks before its lease expires.
const TIMEOUTS: &str = "SET idle_in_transaction_session_timeout = '3s'; SET statement_timeout = '10s'";
/// Lifts [`TIMEOUTS`] for the current transaction, for long work such as a migration or a copy.
pub(in crate::store) const NO_TIMEOUTS: &str =
    "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0";

/// Opens connections, and holds what all of this process's connections share.
pub(in crate::store) struct Connector {
    hosts: Hosts,
    /// A random name that identifies this process's connections, so that another node can terminate them. It is stored
    /// in the column `nodes.process`.
    pub application_name: String,
    /// The current [`NodeId`], or 0 before the node has joined.
    pub node: AtomicI64,
}

/// The advisory lock on the whole database that a connection holds for as long as it is open.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::store) enum AdvisoryLock {
    None,
    /// Held by each node of a cluster.
    Shared,
    /// Held by a server that runs without a cluster, or during a copy. It keeps every other server out.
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
    /// The prepared statements by their original SQL, each with its order of parameters from [`translate`].
    statements: HashMap<String, (Statement, Vec<usize>)>,
}

impl Connector {
    pub(in crate::store) fn new(url: &PostgresUrl) -> Result<Arc<Self>, OpenError> {
        let tls = MakeRustlsConnect::new(url.verification.client_config().map_err(|cause| OpenError::of(url, cause))?);
        let (mut config, application_name) = (*url.config.clone(), format!("oxo {:08x}", rand::random::<u32>()));
        config.application_name(&application_name);
        Ok(Arc::new(Self { hosts: Hosts::new(&config, tls), application_name, node: AtomicI64::new(0) }))
    }

    /// Creates a connection that does not connect until it is first used.
    pub(in crate::store) fn connection(self: &Arc<Self>, lock: AdvisoryLock) -> Box<PostgresConnection> {
        let (connector, connected) = (Arc::clone(self), RefCell::new(None));
        Box::new(PostgresConnection { connector, lock, connected, is_in_transaction: false.into() })
    }

    pub(in crate::store) fn connect(&self, lock: AdvisoryLock) -> StoreResult<Client> {
        let mut client = self.hosts.connect()?;
        client.batch_execute(&format!("{SETTINGS}; {TIMEOUTS}"))?;
        let lock = match lock {
            AdvisoryLock::None => return Ok(client),
            AdvisoryLock::Shared => "pg_advisory_lock_shared",
            AdvisoryLock::Exclusive => "pg_advisory_lock",
        };
        // Wait briefly for the lock, because the database may not have noticed yet that its last holder was killed.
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

    /// Runs a query whose parameters have PostgreSQL's own types, such as arrays.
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

    /// Runs `run`, connecting first if need be.
    ///
    /// An idle connection may have been dropped, as by a restart of the database. If that is why `run` fails, it is
    /// retried once on a new connection, unless it is part of a transaction. This relies on every statement outside a
    /// transaction being safe to repeat.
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
        // After a failover, the server at the other end has become a read-only replica.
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
