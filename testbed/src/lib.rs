//! A PostgreSQL and a NATS server of a test's own, on loopback. Each is killed when it is dropped.
//!
//! Everything here blocks, and panics if it fails.

#![cfg(unix)]

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

/// What both servers ask of the user `oxo`.
pub const PASSWORD: &str = "hush-hush";
/// PostgreSQL will not run as root.
const NOBODY: u32 = 65534;

/// A certificate and its key, in PEM.
pub type TlsIdentity<'a> = Option<(&'a str, &'a str)>;

/// One of the two.
pub struct Service {
    /// On 127.0.0.1.
    pub port: u16,
    command: Command,
    child: Option<Child>,
    is_postgres: bool,
    folder: TempDir,
}

impl Service {
    /// With an `identity`, it takes nothing but TLS.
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
            &format!("local all all trust\n{kind} all all 127.0.0.1/32 scram-sha-256"),
        );
        let mut command = unprivileged_command(postgres_tool("postgres"), folder.path());
        command
            .args(["-D", "data", "-h", "127.0.0.1", "-p", &port.to_string(), "--fsync=off", "-k"])
            .arg(folder.path());
        command.args(tls.iter().flat_map(|_| ["-l", "--ssl_cert_file=../cert.pem", "--ssl_key_file=../key.pem"]));
        Self { port, command, child: None, is_postgres: true, folder }.started()
    }

    /// With an `identity`, it takes nothing but TLS.
    pub fn nats(tls: TlsIdentity<'_>) -> Self {
        let (folder, port) = (create_folder(tls), free_port());
        let mut command = Command::new(find_program("nats-server", ["/usr/sbin".into()]));
        command
            .args(["-a", "127.0.0.1", "-p", &port.to_string(), "--user", "oxo", "--pass", PASSWORD])
            .current_dir(folder.path());
        command.args(tls.iter().flat_map(|_| ["--tls", "--tlscert", "cert.pem", "--tlskey", "key.pem"]));
        Self { port, command, child: None, is_postgres: false, folder }.started()
    }

    /// With its credentials.
    pub fn url(&self) -> String {
        let (scheme, database) = if self.is_postgres { ("postgres", "/postgres") } else { ("nats", "") };
        format!("{scheme}://oxo:{PASSWORD}@127.0.0.1:{}{database}", self.port)
    }

    /// PostgreSQL's answer, with `|` between columns.
    pub fn sql(&self, sql: &str) -> String {
        let output = self.psql(sql);
        assert!(output.status.success(), "{sql}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// With no orderly shutdown.
    pub fn crash(&mut self) {
        if let Some(mut child) = self.child.take() {
            // This takes PostgreSQL's own children along.
            let signal = if self.is_postgres { Signal::QUIT } else { Signal::KILL };
            kill_process(Pid::from_child(&child), signal).expect("it is this process's child");
            child.wait().expect("it is this process's child");
        }
    }

    /// On the same port, with the same data.
    pub fn revive(&mut self) {
        let (path, began) = (self.folder.path().join("log"), Instant::now());
        let log = fs::File::create(&path).expect("the folder is writable");
        self.child = Some(self.command.stdout(Stdio::null()).stderr(log).spawn().expect("the program was found"));
        while !if self.is_postgres {
            self.psql("SELECT 1").status.success()
        } else {
            TcpStream::connect(("127.0.0.1", self.port)).is_ok()
        } {
            assert!(began.elapsed() < Duration::from_secs(60), "it did not start: {:?}", fs::read_to_string(&path));
            std::thread::sleep(Duration::from_millis(30));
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

/// Below the ports that the system hands out, so that none takes it while the server restarts.
fn free_port() -> u16 {
    let mut ports = std::iter::repeat_with(|| rand::random_range(20_000..32_000));
    ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).expect("the search has no end")
}

/// Debian keeps them off the `PATH`.
fn postgres_tool(name: &str) -> PathBuf {
    find_program(
        name,
        fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().map(|version| version.path().join("bin")),
    )
}

fn find_program(name: &str, first: impl IntoIterator<Item = PathBuf>) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut places = first.into_iter().chain(std::env::split_paths(&path)).map(|folder| folder.join(name));
    places.find(|program| program.is_file()).unwrap_or_else(|| panic!("{name} is not installed"))
}
