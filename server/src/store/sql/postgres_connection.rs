//! One connection to PostgreSQL. It is made when it is first needed, and again after it has broken.

use std::cell::{Cell as Flag, RefCell};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::SeqCst;

use postgres::error::SqlState;
use postgres::types::ToSql;
use postgres::{Client, Row, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::param::Params;
use super::postgres_dialect::{Cell, translate};
use super::postgres_url::PostgresUrl;
use crate::store::error::StoreResult;
use crate::store::{NodeId, OpenError, StoreError};

/// "oxo!", the first half of the keys of the locks on the whole database.
pub(in crate::store) const LOCKS: i32 = 0x6F78_6F21;

/// Every query goes by an index, and a plan that was made while its table was small must not be kept when it is large.
/// A commit waits for the disk, whatever the database's default. A node that vanishes lets go of its locks in 5 s.
const SETTINGS: &str = "SET enable_seqscan = off; SET jit = off;
    SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off';
    SET tcp_keepalives_idle = 3; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 2";
/// A node that is frozen inside a transaction has lost it, and its locks, before its lease runs out.
const TIME_LIMITS: &str = "SET idle_in_transaction_session_timeout = '3s'; SET statement_timeout = '10s'";
/// For a migration, a copy or a check, inside its transaction.
pub(in crate::store) const TAKE_YOUR_TIME: &str =
    "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0";

/// What all of a process's connections share.
pub(in crate::store) struct Dialler {
    config: postgres::Config,
    tls: MakeRustlsConnect,
    pub process: String,
    pub node: AtomicI64,
}

/// The lock that a connection holds on the whole database.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::store) enum AdvisoryLock {
    None,
    /// Beside other nodes of a cluster.
    Shared,
    Sole,
}

pub(in crate::store) struct Session {
    dialler: Arc<Dialler>,
    door: AdvisoryLock,
    open: RefCell<Option<Open>>,
    is_in_transaction: Flag<bool>,
}

struct Open {
    client: Client,
    /// Each with the places of its values, as from [`translate`].
    statements: HashMap<String, (Statement, Vec<usize>)>,
}

impl Dialler {
    pub(in crate::store) fn new(url: &PostgresUrl) -> Result<Arc<Self>, OpenError> {
        let tls = MakeRustlsConnect::new(url.trust.client_config().map_err(|cause| OpenError::of(url, cause))?);
        let (mut config, process) = (*url.config.clone(), format!("oxo {:08x}", rand::random::<u32>()));
        config.application_name(&process);
        Ok(Arc::new(Self { config, tls, process, node: AtomicI64::new(0) }))
    }

    pub(in crate::store) fn session(self: &Arc<Self>, door: AdvisoryLock) -> Box<Session> {
        let (dialler, open) = (Arc::clone(self), RefCell::new(None));
        Box::new(Session { dialler, door, open, is_in_transaction: false.into() })
    }

    pub(in crate::store) fn connect(&self, door: AdvisoryLock) -> StoreResult<Client> {
        let mut client = self.config.connect(self.tls.clone())?;
        client.batch_execute(&format!("{SETTINGS}; {TIME_LIMITS}"))?;
        let lock = match door {
            AdvisoryLock::None => return Ok(client),
            AdvisoryLock::Shared => "pg_advisory_lock_shared",
            AdvisoryLock::Sole => "pg_advisory_lock",
        };
        // It waits a moment, as the database may not yet have noticed that the last holder was killed.
        match client.batch_execute(&format!("SET LOCAL lock_timeout = '1s'; SELECT {lock}({LOCKS}, 0)")) {
            Err(error) if error.code() == Some(&SqlState::LOCK_NOT_AVAILABLE) => Err(StoreError::Taken),
            locked => Ok(locked.map(|()| client)?),
        }
    }
}

impl Session {
    pub(in crate::store) fn node(&self) -> NodeId {
        NodeId(self.dialler.node.load(SeqCst))
    }

    pub(in crate::store) fn query(&self, sql: &str, params: Params<'_>) -> StoreResult<Vec<Row>> {
        self.with_values(sql, params, |client, statement, values| client.query(statement, values))
    }

    pub(in crate::store) fn execute(&self, sql: &str, params: Params<'_>) -> StoreResult<usize> {
        self.with_values(sql, params, |client, statement, values| client.execute(statement, values)).map(|n| n as usize)
    }

    /// With values of PostgreSQL's own types, such as arrays.
    pub(in crate::store) fn query_native(&self, sql: &str, values: &[&(dyn ToSql + Sync)]) -> StoreResult<Vec<Row>> {
        self.attempt(|open| {
            let (statement, _) = open.prepare(sql)?;
            open.client.query(&statement, values)
        })
    }

    pub(in crate::store) fn begin(&self, sql: &str) -> StoreResult<()> {
        self.attempt(|open| open.client.batch_execute(sql)).map(|()| self.is_in_transaction.set(true))
    }

    pub(in crate::store) fn end(&self, sql: &str) -> StoreResult<()> {
        let ended = self.is_in_transaction.get().then(|| self.attempt(|open| open.client.batch_execute(sql)));
        self.is_in_transaction.set(false);
        ended.unwrap_or(Ok(()))
    }

    fn with_values<T>(
        &self,
        sql: &str,
        params: Params<'_>,
        run: impl Fn(&mut Client, &Statement, &[&(dyn ToSql + Sync)]) -> Result<T, postgres::Error>,
    ) -> StoreResult<T> {
        let cells = Vec::from_iter(params.iter().map(|param| Cell(param.value())));
        self.attempt(|open| {
            let (statement, used) = open.prepare(sql)?;
            run(&mut open.client, &statement, &Vec::from_iter(used.iter().map(|&index| &cells[index] as _)))
        })
    }

    /// A connection that has lain idle may have been cut, as by a restart. So what fails on an old one is tried on a new
    /// one, unless it is part of a transaction. Every statement that stands alone is safe to repeat.
    fn attempt<T>(&self, run: impl Fn(&mut Open) -> Result<T, postgres::Error>) -> StoreResult<T> {
        let mut open = self.open.borrow_mut();
        match open.as_mut().map(&run) {
            Some(Err(error)) if is_cut(&error) => {
                *open = None;
                if self.is_in_transaction.get() {
                    return Err(error.into());
                }
            }
            Some(outcome) => return Ok(outcome?),
            None if self.is_in_transaction.get() => return Err(StoreError::Closed),
            None => {}
        }
        Ok(run(open.insert(Open { client: self.dialler.connect(self.door)?, statements: HashMap::new() }))?)
    }
}

fn is_cut(error: &postgres::Error) -> bool {
    error.as_db_error().is_none_or(|said| said.parsed_severity() != Some(postgres::error::Severity::Error))
        // It has become a replica.
        || error.code() == Some(&SqlState::READ_ONLY_SQL_TRANSACTION)
}

impl Open {
    fn prepare(&mut self, sql: &str) -> Result<(Statement, Vec<usize>), postgres::Error> {
        if !self.statements.contains_key(sql) {
            let (text, used) = translate(sql);
            self.statements.insert(sql.into(), (self.client.prepare(&text)?, used));
        }
        Ok(self.statements[sql].clone())
    }
}
