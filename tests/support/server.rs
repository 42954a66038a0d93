//! `oxo serve` on a free port, with a database of its own.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::future::join_all;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::{Cluster, Home, Program, soon};

pub(crate) struct Server {
    pub program: Program,
    /// `127.0.0.1:PORT`
    pub address: String,
    pub home: Home,
    flags: Vec<String>,
    /// With `OXO_TEST_ON=cluster`, every server is three nodes, and sockets take them in turn.
    rest: Option<Box<Cluster>>,
    turn: AtomicUsize,
}

impl Server {
    pub(crate) async fn start() -> Self {
        Self::with_flags(&[]).await
    }

    /// For a test that does more in a moment than any player would.
    pub(crate) async fn unlimited() -> Self {
        Self::with_flags(&["--rate-limits", "off"]).await
    }

    pub(crate) async fn with_flags(flags: &[&'static str]) -> Self {
        if std::env::var("OXO_TEST_ON").is_ok_and(|on| on == "cluster") {
            let mut cluster = Cluster::with_flags(3, flags).await;
            let first = cluster.nodes.remove(0);
            return Self { rest: Some(Box::new(cluster)), ..first };
        }
        Self::launched(&[&["--db", "oxo.db"], flags].concat()).await
    }

    /// `flags` name its database.
    pub(crate) async fn launched(flags: &[&str]) -> Self {
        let (home, flags) = (Home::new(), Vec::from_iter(flags.iter().map(|flag| flag.to_string())));
        let (program, address) = launch(&home, "127.0.0.1:0", &flags).await;
        Self { program, address, home, flags, rest: None, turn: 0.into() }
    }

    /// Where the next socket is to go.
    pub(crate) fn door(&self) -> &str {
        let nodes = Vec::from_iter(std::iter::once(self).chain(self.rest.iter().flat_map(|rest| &rest.nodes)));
        &nodes[self.turn.fetch_add(1, Ordering::Relaxed) % nodes.len()].address
    }

    /// For one that the test has started itself, on `oxo.db`.
    pub(crate) async fn of(mut program: Program, home: Home) -> Self {
        let (address, flags) = (program.expect("listening on http://").await, vec!["--db".into(), "oxo.db".into()]);
        Self { address, program, home, flags, rest: None, turn: 0.into() }
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.home.path().join("oxo.db")
    }

    /// Starts again on the same port and database.
    pub(crate) async fn revive(&mut self) {
        if let Some(rest) = &mut self.rest {
            // The whole service has been down, and for longer than any lease.
            join_all(rest.nodes.iter_mut().map(|node| node.program.kill())).await;
            rest.postgres.sql("UPDATE nodes SET alive = FALSE");
            join_all(rest.nodes.iter_mut().map(|node| Box::pin(node.revive()))).await;
        }
        self.program = launch(&self.home, &self.address, &self.flags).await.0;
    }

    /// `kill -9`, and a new start.
    pub(crate) async fn crash(&mut self) {
        self.program.kill().await;
        self.revive().await;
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
        let response = self.exchange(&format!("GET {path}"), headers).await;
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    /// The whole response to a method and a path.
    pub(crate) async fn exchange(&self, request: &str, headers: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).await.unwrap(), String::new());
        let head = format!("{request} HTTP/1.0\r\nHost: {}\r\n{headers}\r\n", self.address);
        stream.write_all(head.as_bytes()).await.unwrap();
        soon(request, stream.read_to_string(&mut response)).await.unwrap();
        response
    }

    /// The value of one line of `/metrics`; 0 if there is none.
    pub(crate) async fn metric(&self, name: &str) -> u64 {
        let text = self.get("/metrics").await.1;
        text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap_or_default()
    }

    /// For statements that both databases understand.
    pub(crate) fn execute(&self, sql: &str) {
        match &self.rest {
            Some(rest) => drop(rest.postgres.sql(sql)),
            None => rusqlite::Connection::open(self.database()).unwrap().execute_batch(sql).unwrap(),
        }
    }

    pub(crate) fn count(&self, table: &str) -> usize {
        if let Some(rest) = &self.rest {
            return rest.postgres.sql(&format!("SELECT count(*) FROM {table}")).parse().unwrap();
        }
        let db = rusqlite::Connection::open(self.database()).unwrap();
        db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }
}

async fn launch(home: &Home, listen: &str, flags: &[String]) -> (Program, String) {
    let mut command = home.command(&["serve", "--listen", listen, "--log", "warn"]);
    command.args(flags).stderr(Stdio::inherit());
    let mut program = Program::start(command);
    let address = program.expect("listening on http://").await;
    (program, address)
}
