//! Reaching PostgreSQL and NATS: the addresses and certificates that `psql` takes, and hosts that hang or refuse.

use std::process::Command;

use oxo_testbed::Service;
use tokio::net::TcpListener;

use super::startup_and_migration::startup_error;
use crate::support::{Server, Signal, TempHome, eventually};

/// Makes certificates as PostgreSQL's manual does. Only `root` is signed by itself.
const CERTIFICATES: &str = r#"
    key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
    openssl req -x509 $key -subj /CN=localhost -keyout root.key -out root.pem
    openssl req -x509 $key -subj /CN=localhost -keyout stranger.key -out stranger.pem
    sign() { openssl req $key -subj /CN=localhost -keyout $1.key | openssl x509 -req -CA root.pem -CAkey root.key -out $1.pem $2 $3; }
    echo keyUsage=digitalSignature >usage; sign common-name -extfile usage
    echo subjectAltName=DNS:elsewhere.test >names; sign other-host -extfile names
    sign no-extensions
"#;

#[tokio::test]
#[ignore = "needs PostgreSQL and OpenSSL"]
async fn a_certificate_is_accepted_or_refused_as_psql_would() {
    let folder = TempHome::new();
    let made = Command::new("sh").args(["-ec", CERTIFICATES]).current_dir(folder.path()).output().unwrap();
    assert!(made.status.success(), "{made:?}");
    let read = |name: String| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let (full, authority) =
        ("sslmode=verify-full&sslrootcert=DIR/root.pem", "sslmode=verify-ca&sslrootcert=DIR/root.pem");
    let stranger = "sslmode=verify-ca&sslrootcert=DIR/stranger.pem";
    for (name, accepted, refused) in [
        (
            "root",
            &[("localhost", full), ("", "hostaddr=127.0.0.1")][..],
            &[("127.0.0.1", full), ("localhost", stranger)][..],
        ),
        ("common-name", &[("localhost", full)], &[("127.0.0.1", full), ("localhost", stranger)]),
        ("other-host", &[("localhost", authority)], &[("localhost", full)]),
        ("no-extensions", &[("localhost", "sslmode=require")], &[("localhost", stranger)]),
    ] {
        let postgres = Service::postgres(Some((&read(format!("{name}.pem")), &read(format!("{name}.key")))));
        let url = |&(host, options): &(&str, &str)| {
            let options = options.replace("DIR", folder.path().to_str().unwrap());
            format!("postgres://oxo:{}@{host}/postgres?{options}", oxo_testbed::PASSWORD)
                .replace(&format!("@{host}/"), &format!("@{host}:{}/", postgres.port))
        };
        for address in accepted {
            assert_eq!(Server::launch(&["--db", &url(address)]).await.get("/api/leaderboard").await.0, 200);
        }
        for address in refused {
            let error = startup_error(&["--db", &url(address)]).await;
            assert!(error.contains("certificate"), "{name}, {address:?}: {error}");
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_host_that_accepts_and_hangs_gives_way_to_the_next() {
    let (silent, postgres) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Service::postgres(None));
    let url = postgres.url().replace('@', &format!("@{},", silent.local_addr().unwrap()));
    let server = Server::launch(&["--db", &format!("{url}?connect_timeout=1&target_session_attrs=primary")]).await;
    assert_eq!(server.get("/api/leaderboard").await.0, 200);
}

#[tokio::test]
async fn a_database_that_hangs_ends_the_start_at_the_timeout_or_at_sigterm() {
    let (silent, home) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), TempHome::new());
    let url = |seconds| format!("postgres://oxo@{}/oxo?connect_timeout={seconds}", silent.local_addr().unwrap());
    let mut server = home.start(&["serve", "--listen", "127.0.0.1:0", "--db", &url(600)]);
    let _connection = silent.accept().await.unwrap();
    server.signal(Signal::TERM);
    assert!(server.finish().await.status.success());
    assert!(startup_error(&["--db", &url(1)]).await.contains("connect_timeout"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_password_that_nats_stops_taking_is_named_in_the_log_and_by_readyz() {
    let (postgres, mut nats) = (Service::postgres(None), Service::nats(None));
    let server = Server::launch(&["--db", &postgres.url(), "--nats", &nats.url()]).await;
    nats.crash();
    nats.add_flag("--pass=another");
    nats.revive();
    let cause = "authorization violation";
    eventually(cause, async || server.get("/readyz").await.1.contains(cause)).await;
    assert_eq!(server.log().lines().filter(|line| line.contains("WARN") && line.contains(cause)).count(), 1);
}
