//! Connects to the first of a URL's hosts that answers in time.
//!
//! The library applies `connect_timeout` only to TCP, so a host that accepts and then hangs would block it for ever.

use parking_lot::Mutex;
use postgres::Client;
use rand::seq::SliceRandom;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, LoadBalanceHosts};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::store::StoreError;
use crate::store::error::StoreResult;

pub(super) struct Hosts {
    /// A configuration for each host. The one that worked last is first, so that not every connection waits for a dead one.
    configs: Mutex<Vec<Config>>,
    tls: MakeRustlsConnect,
}

impl Hosts {
    pub(super) fn new(config: &Config, tls: MakeRustlsConnect) -> Self {
        let mut configs = Vec::from_iter((0..config.get_hosts().len()).map(|index| with_only_host(config, index)));
        if config.get_load_balance_hosts() == LoadBalanceHosts::Random {
            configs.shuffle(&mut rand::rng());
        }
        Self { configs: configs.into(), tls }
    }

    /// This call blocks. If no host can be used, it returns the error of the last.
    pub(super) fn connect(&self) -> StoreResult<Client> {
        let (configs, mut outcome) = (self.configs.lock().clone(), Err(StoreError::Closed));
        for host in configs {
            let connect = |()| Ok(postgres::Config::from(host.clone()).connect(self.tls.clone())?);
            outcome = probe(&host, &self.tls).and_then(connect);
            if outcome.is_ok() {
                self.configs.lock().sort_by_key(|other| *other != host);
                break;
            }
        }
        outcome
    }
}

/// Connects and disconnects within `connect_timeout`. Unlike the blocking client, the async one can be cancelled.
fn probe(host: &Config, tls: &MakeRustlsConnect) -> StoreResult<()> {
    let outage = |cause| StoreError::Postgres { cause, is_outage: true };
    let limit = *host.get_connect_timeout().expect("every URL is given one");
    let attempt = async {
        let (client, connection) = host.connect(tls.clone()).await?;
        drop(client);
        connection.await
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let outcome = runtime
        .map_err(|error| outage(error.to_string()))?
        .block_on(async { tokio::time::timeout(limit, attempt).await });
    Ok(outcome.map_err(|_| outage(format!("it has not answered within the connect_timeout of {limit:?}")))??)
}

/// The library can add a host to a configuration but not remove one, so this copies everything else.
fn with_only_host(all: &Config, index: usize) -> Config {
    let mut one = Config::new();
    match &all.get_hosts()[index] {
        Host::Tcp(name) if name.is_empty() => one.host(all.get_hostaddrs()[index].to_string()),
        Host::Tcp(name) => one.host(name),
        #[cfg(unix)]
        Host::Unix(folder) => one.host_path(folder),
    };
    all.get_hostaddrs().get(index).map(|&it| one.hostaddr(it));
    all.get_ports().get(index).or(all.get_ports().first()).map(|&it| one.port(it));
    all.get_user().map(|it| one.user(it));
    all.get_password().map(|it| one.password(it));
    all.get_dbname().map(|it| one.dbname(it));
    all.get_options().map(|it| one.options(it));
    all.get_application_name().map(|it| one.application_name(it));
    all.get_connect_timeout().map(|&it| one.connect_timeout(it));
    all.get_tcp_user_timeout().map(|&it| one.tcp_user_timeout(it));
    all.get_keepalives_interval().map(|it| one.keepalives_interval(it));
    all.get_keepalives_retries().map(|it| one.keepalives_retries(it));
    one.keepalives(all.get_keepalives()).keepalives_idle(all.get_keepalives_idle());
    one.ssl_mode(all.get_ssl_mode()).ssl_negotiation(all.get_ssl_negotiation());
    one.target_session_attrs(all.get_target_session_attrs()).channel_binding(all.get_channel_binding());
    one
}
