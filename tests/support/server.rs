//! Runs `oxo serve` on a free port with its own database, and queries it over HTTP and SQL.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::future::join_all;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::log::ServerLog;
use super::{Cluster, Process, ReservedPort, TempHome, eventually, with_timeout};

/// A running server. It is killed when this is dropped.
pub(crate) struct Server {
    pub process: Process,
    /// Where it listens, as `127.0.0.1:PORT`.
    pub address: String,
    /// Fields are dropped in order, so the log is printed after the process is killed and before `home` is deleted.
    log: ServerLog,
    pub home: TempHome,
    flags: Vec<String>,
    _port: ReservedPort,
    /// With `OXO_TEST_ON=cluster`, the other two nodes and the services that all three share.
    cluster: Option<Box<Cluster>>,
    sockets_opened: AtomicUsize,
}

impl Server {
    pub(crate) async fn start() -> Self {
        Self::with_flags(&[]).await
    }

    /// For a test that sends requests faster than the rate limits allow.
    pub(crate) async fn without_rate_limits() -> Self {
        Self::with_flags(&["--rate-limits", "off"]).await
    }

    /// Starts a server on a new SQLite file, or three nodes on a new PostgreSQL if `OXO_TEST_ON=cluster` is set.
    pub(crate) async fn with_flags(flags: &[&'static str]) -> Self {
        if std::env::var("OXO_TEST_ON").is_ok_and(|on| on == "cluster") {
            let mut cluster = Cluster::with_flags(3, flags).await;
            let first = cluster.nodes.remove(0);
            return Self { cluster: Some(Box::new(cluster)), ..first };
        }
        Self::launch(&[&["--db", "oxo.db"], flags].concat()).await
    }

    /// Starts exactly one process, whatever `OXO_TEST_ON` says. `flags` must name its database.
    pub(crate) async fn launch(flags: &[&str]) -> Self {
        Self::launch_in(TempHome::new(), flags, &[]).await
    }

    /// Like [`Self::launch`], in a home folder that the test has prepared. `env` does not apply to a restart.
    pub(crate) async fn launch_in(home: TempHome, flags: &[&str], env: &[(&str, &str)]) -> Self {
        let port = ReservedPort::new();
        let (address, flags) = (port.address(), Vec::from_iter(flags.iter().map(|flag| flag.to_string())));
        let log = ServerLog::new(home.path(), &address);
        let mut command = home.command(&["serve", "--listen", &address]);
        command.args(&flags).envs(env.iter().copied()).stderr(log.append());
        let process = Process::start(command);
        let mut server =
            Self { process, address, log, home, flags, _port: port, cluster: None, sockets_opened: 0.into() };
        server.process.expect("listening on http://").await;
        server
    }

    /// The address for the next socket. In a cluster, sockets go to the nodes round-robin.
    pub(crate) fn next_address(&self) -> &str {
        let nodes = Vec::from_iter(std::iter::once(self).chain(self.cluster.iter().flat_map(|cluster| &cluster.nodes)));
        &nodes[self.sockets_opened.fetch_add(1, Ordering::Relaxed) % nodes.len()].address
    }

    pub(crate) fn is_cluster(&self) -> bool {
        self.cluster.is_some()
    }

    /// Everything that the server has logged so far.
    pub(crate) fn log(&self) -> String {
        self.log.read()
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.home.path().join("oxo.db")
    }

    /// Adds flags for every later restart of this process.
    pub(crate) fn add_flags(&mut self, flags: &[&str]) {
        self.flags.extend(flags.iter().map(|flag| flag.to_string()));
    }

    /// Starts the server again on the same port and database, once the test has killed or stopped it.
    pub(crate) async fn restart(&mut self) {
        let Some(mut cluster) = self.cluster.take() else { return self.restart_process().await };
        // Simulates an outage of every node that lasts longer than their leases.
        join_all(cluster.nodes.iter_mut().map(|node| node.process.kill())).await;
        cluster.postgres.sql("UPDATE nodes SET alive = FALSE");
        // All at once, because clocks and grace periods run again as soon as the first node is up.
        join_all(cluster.nodes.iter_mut().chain([&mut *self]).map(Self::restart_process)).await;
        self.cluster = Some(cluster);
    }

    async fn restart_process(&mut self) {
        let mut command = self.home.command(&["serve", "--listen", &self.address]);
        command.args(&self.flags).stderr(self.log.append());
        self.process = Process::start(command);
        self.process.expect("listening on http://").await;
    }

    /// Simulates a crash with SIGKILL, and restarts.
    pub(crate) async fn kill_and_restart(&mut self) {
        self.process.kill().await;
        self.restart().await;
    }

    /// Returns the JSON body of `GET /api/{path}`.
    pub(crate) async fn api(&self, path: &str) -> Value {
        self.get(&format!("/api/{path}")).await.1.parse().unwrap()
    }

    /// Polls `GET /api/{path}` until the body satisfies `is_wanted`, and returns that body. It polls just slowly
    /// enough to stay within the API's default rate limit.
    pub(crate) async fn api_until(&self, path: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut answer = self.api(path).await;
        for _ in 0..1500 {
            if is_wanted(&answer) {
                return answer;
            }
            tokio::time::sleep(Duration::from_millis(60)).await;
            answer = self.api(path).await;
        }
        panic!("timed out waiting for {path} to change from {answer}");
    }

    /// Returns the status and the body of `GET {path}`.
    pub(crate) async fn get(&self, path: &str) -> (u16, String) {
        self.get_with(path, "").await
    }

    /// Like [`Self::get`], with extra header lines. Each must end in CRLF.
    pub(crate) async fn get_with(&self, path: &str, headers: &str) -> (u16, String) {
        let response = self.http(&format!("GET {path}"), headers).await;
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    /// Posts a file, with a player's token if there is one, and returns the JSON on each line of the response.
    pub(crate) async fn post(&self, path: &str, token: &Value, file: &str) -> Vec<Value> {
        let token = token.as_str().map(|token| format!("Authorization: Bearer {token}\r\n")).unwrap_or_default();
        // `http` ends what it sends with a CRLF, which here is the end of the body.
        let rest = format!("{token}Content-Length: {}\r\n\r\n{file}", file.len() + 2);
        let response = self.http(&format!("POST {path}"), &rest).await;
        response.split_once("\r\n\r\n").unwrap().1.lines().map(|line| line.parse().unwrap()).collect()
    }

    /// Sends a request such as `GET /`, and returns the raw response with its headers.
    pub(crate) async fn http(&self, request: &str, headers: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).await.unwrap(), String::new());
        let head = format!("{request} HTTP/1.0\r\nHost: {}\r\n{headers}\r\n", self.address);
        stream.write_all(head.as_bytes()).await.unwrap();
        with_timeout(request, stream.read_to_string(&mut response)).await.unwrap();
        response
    }

    /// Returns the value of one series in `/metrics`, or 0 if it is absent.
    /// Waits until the open sockets are those of the server's own bots, and of this many others.
    pub(crate) async fn wait_for_sockets(&self, others: u64) {
        let expected = others + oxo_engine::Level::all().count() as u64;
        eventually(&format!("{expected} sockets"), async || self.metric("oxo_sockets").await == expected).await;
    }

    pub(crate) async fn metric(&self, name: &str) -> u64 {
        let text = self.get("/metrics").await.1;
        text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap_or_default()
    }

    /// Runs SQL on the server's database. It must be valid for both SQLite and PostgreSQL.
    pub(crate) fn execute(&self, sql: &str) {
        match &self.cluster {
            Some(cluster) => drop(cluster.postgres.sql(sql)),
            None => rusqlite::Connection::open(self.database()).unwrap().execute_batch(sql).unwrap(),
        }
    }

    /// Counts the rows of `table`, which may be followed by a `WHERE` clause.
    pub(crate) fn count_rows(&self, table: &str) -> usize {
        if let Some(cluster) = &self.cluster {
            return cluster.postgres.sql(&format!("SELECT count(*) FROM {table}")).parse().unwrap();
        }
        let db = rusqlite::Connection::open(self.database()).unwrap();
        db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }
}
