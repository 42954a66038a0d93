//! Metrics, logs, TLS and backups.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Home, Program, Server, Table, column, eventually};

#[tokio::test]
async fn metrics_count_sockets_rooms_moves_and_refusals_and_name_no_room() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    let first = table.a_move(FIRST_WINS[0]);
    table.play(&FIRST_WINS).await;
    table.seats[0].must(first.clone()).await;
    table.seats[1].ask(first).await;
    eventually("two people and five bots", async || server.metric("oxo_sockets").await == 7).await;
    for (name, value) in [
        ("oxo_rooms", 1),
        ("oxo_moves_total", 5),
        ("oxo_move_duration_seconds_count", 5),
        (r#"oxo_refusals_total{code="stale_seq"}"#, 1),
    ] {
        assert_eq!(server.metric(name).await, value, "{name}");
    }
    assert!(server.metric("oxo_commit_duration_seconds_count").await > 5);
    assert!(!server.get("/metrics").await.1.contains(table.room.as_str().unwrap()));
}

#[tokio::test]
async fn the_fullest_log_names_room_and_socket_and_neither_it_nor_the_database_holds_a_secret() {
    let (home, secret) = (Home::new(), "a secret of some length");
    let mut command =
        home.command(&["serve", "--listen", "127.0.0.1:0", "--db", "oxo.db", "--log", "trace", "--log-format", "json"]);
    command.env("OXO_ADMIN_SECRET", secret).stderr(File::create(home.path().join("log")).unwrap());
    let mut server = Server::of(Program::start(command), home).await;
    let mut table = Table::start(&server, json!({})).await;
    table.reconnect(&server).await;
    table.play(&FIRST_WINS).await;
    let code = table.seats[0].must(json!({"type": "transfer"})).await["code"].take();
    table.seats[0].must(json!({"type": "admin", "secret": secret, "order": "chat", "on": false})).await;
    server.program.signal("TERM").await;
    server.program.finish().await;

    let log = fs::read_to_string(server.home.path().join("log")).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.iter().any(|line| line["spans"][0]["room"] == table.room && line["socket"].is_u64()), "{log}");
    assert!(lines.iter().any(|line| line["spans"][0]["player"] == table.seats[0].welcome["player"]
        && line["spans"][0]["address"] == "127.0.0.1"));
    let database = String::from_utf8_lossy(&fs::read(server.database()).unwrap()).into_owned();
    for secret in [&table.seats[0].welcome["token"], &code, &json!(secret)].map(|it| it.as_str().unwrap()) {
        assert!(!log.contains(secret) && !database.contains(secret));
    }
}

#[tokio::test]
async fn a_hangup_stops_no_server_without_a_terminal_and_a_mistyped_level_is_refused() {
    let server = Server::start().await;
    server.program.signal("HUP").await;
    Table::start(&server, json!({})).await.play(&FIRST_WINS).await;
    assert!(server.home.start(&["serve", "--log", "verbose"]).finish().await.stderr.contains("expected error, warn"));
    assert!(server.home.start(&["serve", "--help"]).finish().await.stdout.contains("chat-per-player=20/10s"));
}

#[tokio::test]
async fn with_a_certificate_every_client_speaks_wss_and_a_renewal_needs_no_restart() {
    let home = Home::new();
    let issue = |trusted: &str| {
        let issued = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        fs::write(home.path().join("key.pem"), issued.signing_key.serialize_pem()).unwrap();
        ["cert.pem", trusted].iter().for_each(|name| fs::write(home.path().join(name), issued.cert.pem()).unwrap());
    };
    issue("first.pem");
    let serve = |key| home.start(&["serve", "--listen", "127.0.0.1:0", "--tls-cert", "cert.pem", "--tls-key", key]);
    assert!(serve("cert.pem").finish().await.stderr.contains("cert.pem holds no private key"));
    let mut server = serve("key.pem");
    let url = format!("https://localhost:{}", server.expect("listening on https://127.0.0.1:").await);
    let trusting = |file: &str, arguments: &[&str]| {
        let mut command = home.command(arguments);
        command.env("SSL_CERT_FILE", file);
        Program::start(command)
    };
    trusting("first.pem", &["bot", "--server", &url.replace("https", "wss"), "--stay"]).expect("online").await;
    let mut ada = trusting("first.pem", &["play", "--server", &url]);
    ada.write("1\n3\nrandom\n\n\n1 1\n").await;
    ada.expect("Computer (random) placed").await;

    issue("second.pem");
    let works = async |file| trusting(file, &["play", "--server", &url]).finish().await.status.success();
    eventually("the new certificate", async || works("second.pem").await).await;
    assert!(!works("first.pem").await);
}

#[tokio::test]
async fn a_backup_taken_in_mid_play_is_whole_passes_the_check_and_is_served_when_restored() {
    let mut server = Server::start().await;
    let mut table = Table::start(&server, json!({"size": 20})).await;
    let mut cells = Table::long_game();
    table.play(&Vec::from_iter(cells.by_ref().take(20))).await;
    Client::guest(&server, "Teacher").await.must(json!({"type": "create_tournament"})).await;
    let oxo = async |arguments: &[&str]| server.home.start(arguments).finish().await;
    let backup = ["backup", "--db", "oxo.db", "copies/today.db"];
    let (made, ()) = tokio::join!(oxo(&backup), async { table.play(&Vec::from_iter(cells.by_ref().take(100))).await });
    assert!(made.status.success(), "{}", made.stderr);
    assert!(oxo(&backup).await.stderr.contains("exists already"));
    assert!(oxo(&["backup", "--db", "none.db", "x.db"]).await.stderr.contains("no such file"));
    assert_eq!(oxo(&["check", "--db", "copies/today.db"]).await.stdout, "sound games: 1, sound tournaments: 1\n");

    assert!(oxo(&["restore", "--db", "oxo.db", "copies/today.db"]).await.stderr.contains("in use"));
    Table::start(&server, json!({})).await;

    server.program.kill().await;
    let oxo = async |arguments: &[&str]| server.home.start(arguments).finish().await;
    fs::write(server.home.path().join("junk.db"), "not a database at all").unwrap();
    assert!(oxo(&["restore", "--db", "oxo.db", "junk.db"]).await.stderr.contains("junk.db"));
    // Only root can give a file away, and only root's restoring could change its owner.
    let owner = if rustix::process::geteuid().is_root() { 65534 } else { rustix::process::geteuid().as_raw() };
    std::os::unix::fs::chown(server.database(), Some(owner), None).unwrap();
    let said = oxo(&["restore", "--db", "oxo.db", "copies/today.db"]).await.stdout;
    let old = said.trim().strip_prefix("restored oxo.db; the old database is now ").unwrap();
    assert!(oxo(&["check", "--db", old]).await.stdout.starts_with("sound games: 2,"));
    assert!(oxo(&["check", "--db", "oxo.db"]).await.stdout.starts_with("sound games: 1,"));
    assert_eq!(fs::metadata(server.database()).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(std::os::unix::fs::MetadataExt::uid(&fs::metadata(server.database()).unwrap()), owner);
    server.revive().await;
    table.reconnect(&server).await;
    let restored = column(&table.state(0).await["moves"], "row").len();
    assert!((20..=120).contains(&restored), "{restored}");
    table.play(&Vec::from_iter(Table::long_game().skip(restored).take(2))).await;
}
