//! Starts throwaway PostgreSQL and NATS servers on loopback, for the tests of the store and the cluster.
//!
//! Each server has its own port and temporary folder, and is killed when it is dropped. Every function blocks, and
//! panics on failure. This crate is only a dev-dependency, and depends on no other oxo crate.

#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

/// The password of the user `oxo` on both servers.
pub const PASSWORD: &str = "hush-hush";
/// The id of the user `nobody`. PostgreSQL refuses to run as root, so it runs as this user if the tests are root.
const NOBODY: u32 = 65534;

/// An optional TLS certificate and its private key, both in PEM.
pub type TlsIdentity<'a> = Option<(&'a str, &'a str)>;

/// A running PostgreSQL or NATS server.
pub struct Service {
    /// The port that the server listens on, at 127.0.0.1.
    pub port: u16,
    command: Command,
    child: Option<Child>,
    is_postgres: bool,
    folder: TempDir,
}

impl Service {
    /// Starts PostgreSQL with an empty database. With `tls`, it accepts only TLS connections over TCP.
    pub fn postgres(tls: TlsIdentity<'_>) -> Self {
        let (folder, port) = (create_folder(tls), free_port());
        write_private(folder.path(), "password", PASSWORD);
        let mut init = unprivileged_command(postgres_tool("initdb"), folder.path());
        let init =
            init.args(["--no-sync", "--no-locale", "-E", "UTF8", "-U", "oxo", "--pwfile", "password", "data"]).output();
        assert!(init.as_ref().is_ok_and(|it| it.status.success()), "PostgreSQL's initdb failed: {init:?}");
        let kind = if tls.is_some() { "hostssl" } else { "host" };
        write_private(
            folder.path(),
            "data/pg_hba.conf",
            &format!("local all all trust\nlocal replication all trust\n{kind} all all 127.0.0.1/32 scram-sha-256"),
        );
        Self::postgres_in(folder, port, tls)
    }

    /// Starts a standby of this PostgreSQL, which streams its changes.
    pub fn standby(&self) -> Self {
        let (folder, port) = (create_folder(None), free_port());
        let mut copy = unprivileged_command(postgres_tool("pg_basebackup"), folder.path());
        copy.args(["-D", "data", "-R", "--no-sync", "-c", "fast", "-U", "oxo", "-p", &self.port.to_string(), "-h"]);
        let copy = copy.arg(self.folder.path()).output();
        assert!(copy.as_ref().is_ok_and(|it| it.status.success()), "pg_basebackup failed: {copy:?}");
        Self::postgres_in(folder, port, None)
    }

    fn postgres_in(folder: TempDir, port: u16, tls: TlsIdentity<'_>) -> Self {
        let mut command = unprivileged_command(postgres_tool("postgres"), folder.path());
        command
            .args(["-D", "data", "-h", "127.0.0.1", "-p", &port.to_string(), "--fsync=off", "-k"])
            .arg(folder.path());
        command.args(tls.iter().flat_map(|_| ["-l", "--ssl_cert_file=../cert.pem", "--ssl_key_file=../key.pem"]));
        Self { port, command, child: None, is_postgres: true, folder }.started()
    }

    /// Starts a NATS server. With `tls`, it accepts only TLS connections.
    pub fn nats(tls: TlsIdentity<'_>) -> Self {
        let (folder, port) = (create_folder(tls), free_port());
        let mut command = Command::new(find_program("nats-server", ["/usr/sbin".into()]));
        command
            .args(["-a", "127.0.0.1", "-p", &port.to_string(), "--user", "oxo", "--pass", PASSWORD])
            .current_dir(folder.path());
        command.args(tls.iter().flat_map(|_| ["--tls", "--tlscert", "cert.pem", "--tlskey", "key.pem"]));
        Self { port, command, child: None, is_postgres: false, folder }.started()
    }

    /// The connection URL, including the credentials.
    pub fn url(&self) -> String {
        let (scheme, database) = if self.is_postgres { ("postgres", "/postgres") } else { ("nats", "") };
        format!("{scheme}://oxo:{PASSWORD}@127.0.0.1:{}{database}", self.port)
    }

    /// Runs SQL on PostgreSQL, and returns the rows with `|` between columns.
    pub fn sql(&self, sql: &str) -> String {
        let output = self.psql(sql);
        assert!(output.status.success(), "{sql}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// Kills the server without a clean shutdown.
    pub fn crash(&mut self) {
        if let Some(mut child) = self.child.take() {
            // SIGQUIT also stops PostgreSQL's child processes, which SIGKILL would leave running.
            let signal = if self.is_postgres { Signal::QUIT } else { Signal::KILL };
            kill_process(Pid::from_child(&child), signal).expect("it is this process's child");
            child.wait().expect("it is this process's child");
        }
    }

    /// Adds a flag, which takes effect at the next [`Self::revive`].
    pub fn add_flag(&mut self, flag: &str) {
        self.command.arg(flag);
    }

    /// Starts the server again on the same port with the same data, and waits until it accepts connections.
    pub fn revive(&mut self) {
        let (path, began) = (self.folder.path().join("log"), Instant::now());
        let log = fs::File::create(&path).expect("the folder is writable");
        self.child = Some(self.command.stdout(Stdio::null()).stderr(log).spawn().expect("the program was found"));
        while !self.accepts_connections() {
            assert!(began.elapsed() < Duration::from_secs(60), "it did not start: {:?}", fs::read_to_string(&path));
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    fn accepts_connections(&self) -> bool {
        if self.is_postgres {
            self.psql("SELECT 1").status.success()
        } else {
            TcpStream::connect(("127.0.0.1", self.port)).is_ok()
        }
    }

    fn started(mut self) -> Self {
        self.revive();
        self
    }

    fn psql(&self, sql: &str) -> std::process::Output {
        let mut psql = Command::new(postgres_tool("psql"));
        psql.args(["-XAtq", "-U", "oxo", "-d", "postgres", "-p", &self.port.to_string(), "-c", sql, "-h"])
            .arg(self.folder.path());
        psql.output().expect("the program was found")
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.crash();
    }
}

fn create_folder(tls: TlsIdentity<'_>) -> TempDir {
    let folder = TempDir::new().expect("there is a folder for temporary files");
    chown_to_server_user(folder.path());
    if let Some((certificate, key)) = tls {
        write_private(folder.path(), "cert.pem", certificate);
        write_private(folder.path(), "key.pem", key);
    }
    folder
}

fn write_private(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::write(&path, text)
        .and_then(|()| fs::set_permissions(&path, fs::Permissions::from_mode(0o600)))
        .expect("it is writable");
    chown_to_server_user(&path);
}

fn chown_to_server_user(path: &Path) {
    chown(path, geteuid().is_root().then_some(NOBODY), None).expect("root may give files away");
}

fn unprivileged_command(program: PathBuf, folder: &Path) -> Command {
    let mut command = Command::new(program);
    if geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command.current_dir(folder);
    command
}

/// Picks a free port below the ephemeral range, so that no outgoing connection takes it while the server restarts. No
/// port is picked twice, because its server may be about to start.
fn free_port() -> u16 {
    static PICKED: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());
    let is_new = |port: &u16| PICKED.lock().expect("an insert does not panic").insert(*port);
    let mut ports = std::iter::repeat_with(|| rand::random_range(20_000..32_000)).filter(is_new);
    ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).expect("the search has no end")
}

/// Finds one of PostgreSQL's programs. Debian installs them outside the `PATH`.
fn postgres_tool(name: &str) -> PathBuf {
    find_program(
        name,
        fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().map(|version| version.path().join("bin")),
    )
}

/// Looks for a program in the folders `first`, and then on the `PATH`.
fn find_program(name: &str, first: impl IntoIterator<Item = PathBuf>) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut places = first.into_iter().chain(std::env::split_paths(&path)).map(|folder| folder.join(name));
    places.find(|program| program.is_file()).unwrap_or_else(|| panic!("{name} is not installed"))
}
