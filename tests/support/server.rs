//! `oxo serve` on a free port, with a database of its own.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::{Home, Program, soon};

pub(crate) struct Server {
    pub program: Program,
    /// `127.0.0.1:PORT`
    pub address: String,
    pub home: Home,
    flags: Vec<&'static str>,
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
        let home = Home::new();
        let (program, address) = launch(&home, "127.0.0.1:0", flags).await;
        Self { program, address, home, flags: flags.into() }
    }

    /// For one that the test has started itself, on `oxo.db`.
    pub(crate) async fn of(mut program: Program, home: Home) -> Self {
        Self { address: program.expect("listening on http://").await, program, home, flags: Vec::new() }
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.home.path().join("oxo.db")
    }

    /// Starts again on the same port and database.
    pub(crate) async fn revive(&mut self) {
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
        let (mut stream, mut response) = (TcpStream::connect(&self.address).await.unwrap(), String::new());
        stream
            .write_all(format!("GET {path} HTTP/1.0\r\nHost: {}\r\n{headers}\r\n", self.address).as_bytes())
            .await
            .unwrap();
        soon(path, stream.read_to_string(&mut response)).await.unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    /// The value of one line of `/metrics`; 0 if there is none.
    pub(crate) async fn metric(&self, name: &str) -> u64 {
        let text = self.get("/metrics").await.1;
        text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap_or_default()
    }

    pub(crate) fn count(&self, table: &str) -> usize {
        let db = rusqlite::Connection::open(self.database()).unwrap();
        db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }
}

async fn launch(home: &Home, listen: &str, flags: &[&str]) -> (Program, String) {
    let mut command =
        home.command(&[&["serve", "--listen", listen, "--db", "oxo.db", "--log", "warn"], flags].concat());
    command.stderr(Stdio::inherit());
    let mut program = Program::start(command);
    let address = program.expect("listening on http://").await;
    (program, address)
}
