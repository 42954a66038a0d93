//! `oxo serve` on a free port, with a database of its own.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::future::join_all;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::{Cluster, Process, TempHome, with_timeout};

pub(crate) struct Server {
    pub process: Process,
    /// `127.0.0.1:PORT`
    pub address: String,
    pub home: TempHome,
    flags: Vec<String>,
    /// With `OXO_TEST_ON=cluster`, every server is three nodes, and sockets take them in turn.
    cluster: Option<Box<Cluster>>,
    sockets_opened: AtomicUsize,
}

impl Server {
    pub(crate) async fn start() -> Self {
        Self::with_flags(&[]).await
    }

    /// For a test that does more in a moment than any player would.
    pub(crate) async fn without_rate_limits() -> Self {
        Self::with_flags(&["--rate-limits", "off"]).await
    }

    pub(crate) async fn with_flags(flags: &[&'static str]) -> Self {
        if std::env::var("OXO_TEST_ON").is_ok_and(|on| on == "cluster") {
            let mut cluster = Cluster::with_flags(3, flags).await;
            let first = cluster.nodes.remove(0);
            return Self { cluster: Some(Box::new(cluster)), ..first };
        }
        Self::launch(&[&["--db", "oxo.db"], flags].concat()).await
    }

    /// `flags` name its database.
    pub(crate) async fn launch(flags: &[&str]) -> Self {
        let (home, flags) = (TempHome::new(), Vec::from_iter(flags.iter().map(|flag| flag.to_string())));
        let (process, address) = spawn(&home, "127.0.0.1:0", &flags).await;
        Self { process, address, home, flags, cluster: None, sockets_opened: 0.into() }
    }

    /// Where the next socket is to go.
    pub(crate) fn next_address(&self) -> &str {
        let nodes = Vec::from_iter(std::iter::once(self).chain(self.cluster.iter().flat_map(|cluster| &cluster.nodes)));
        &nodes[self.sockets_opened.fetch_add(1, Ordering::Relaxed) % nodes.len()].address
    }

    /// For one that the test has started itself, on `oxo.db`.
    pub(crate) async fn of(mut process: Process, home: TempHome) -> Self {
        let (address, flags) = (process.expect("listening on http://").await, vec!["--db".into(), "oxo.db".into()]);
        Self { address, process, home, flags, cluster: None, sockets_opened: 0.into() }
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.home.path().join("oxo.db")
    }

    /// Starts again on the same port and database.
    pub(crate) async fn restart(&mut self) {
        if let Some(cluster) = &mut self.cluster {
            // The whole service has been down, and for longer than any lease.
            join_all(cluster.nodes.iter_mut().map(|node| node.process.kill())).await;
            cluster.postgres.sql("UPDATE nodes SET alive = FALSE");
            join_all(cluster.nodes.iter_mut().map(|node| Box::pin(node.restart()))).await;
        }
        self.process = spawn(&self.home, &self.address, &self.flags).await.0;
    }

    /// `kill -9`, and a new start.
    pub(crate) async fn kill_and_restart(&mut self) {
        self.process.kill().await;
        self.restart().await;
    }

    pub(crate) async fn api(&self, path: &str) -> Value {
        self.get(&format!("/api/{path}")).await.1.parse().unwrap()
    }

    /// Asks until the answer is as wanted.
    pub(crate) async fn api_until(&self, path: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut answer = self.api(path).await;
        for _ in 0..1500 {
            if is_wanted(&answer) {
                return answer;
            }
            tokio::time::sleep(Duration::from_millis(60)).await;
            answer = self.api(path).await;
        }
        panic!("waited in vain for {path} to change from {answer}");
    }

    /// The status and the body.
    pub(crate) async fn get(&self, path: &str) -> (u16, String) {
        self.get_with(path, "").await
    }

    /// Each of `headers` ends its line.
    pub(crate) async fn get_with(&self, path: &str, headers: &str) -> (u16, String) {
        let response = self.http(&format!("GET {path}"), headers).await;
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    /// The whole response to a method and a path.
    pub(crate) async fn http(&self, request: &str, headers: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).await.unwrap(), String::new());
        let head = format!("{request} HTTP/1.0\r\nHost: {}\r\n{headers}\r\n", self.address);
        stream.write_all(head.as_bytes()).await.unwrap();
        with_timeout(request, stream.read_to_string(&mut response)).await.unwrap();
        response
    }

    /// The value of one line of `/metrics`; 0 if there is none.
    pub(crate) async fn metric(&self, name: &str) -> u64 {
        let text = self.get("/metrics").await.1;
        text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap_or_default()
    }

    /// For statements that both databases understand.
    pub(crate) fn execute(&self, sql: &str) {
        match &self.cluster {
            Some(cluster) => drop(cluster.postgres.sql(sql)),
            None => rusqlite::Connection::open(self.database()).unwrap().execute_batch(sql).unwrap(),
        }
    }

    pub(crate) fn count_rows(&self, table: &str) -> usize {
        if let Some(cluster) = &self.cluster {
            return cluster.postgres.sql(&format!("SELECT count(*) FROM {table}")).parse().unwrap();
        }
        let db = rusqlite::Connection::open(self.database()).unwrap();
        db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }
}

async fn spawn(home: &TempHome, listen: &str, flags: &[String]) -> (Process, String) {
    let mut command = home.command(&["serve", "--listen", listen, "--log", "warn"]);
    command.args(flags).stderr(Stdio::inherit());
    let mut process = Process::start(command);
    let address = process.expect("listening on http://").await;
    (process, address)
}
