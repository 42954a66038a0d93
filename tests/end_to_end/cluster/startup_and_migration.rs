//! Starting on PostgreSQL and NATS, and migrating a database there from SQLite.

use oxo_testbed::{PASSWORD, Service};
use serde_json::json;

use crate::support::{Client, Cluster, FIRST_WINS, Game, Server, TempHome, rated_settings};

/// Runs a command that must fail without printing the password, and returns its standard error.
async fn error_of(home: &TempHome, arguments: &[&str]) -> String {
    let run = home.start(arguments).finish().await;
    assert!(!run.status.success() && !run.stderr.contains("hush"), "{arguments:?}: {}", run.stderr);
    run.stderr
}

pub(super) async fn startup_error(flags: &[&str]) -> String {
    error_of(&TempHome::new(), &[&["serve", "--listen", "127.0.0.1:0"], flags].concat()).await
}

#[tokio::test]
async fn settings_that_cannot_work_are_refused_with_their_cause_and_without_the_password() {
    for (flags, cause) in [
        (&["--nats", "nats://oxo:hush@127.0.0.1:1"][..], "share a PostgreSQL database"),
        (&["--db", "mysql://oxo:hush@db/games"], "begins with postgres://"),
        (&["postgres://oxo:hush@db/games"], "unexpected argument"),
        (&["--sync", "postgres://oxo:hush@db/games"], "invalid value"),
        (&["--db", "postgres:/oxo:hush@db/games"], "begins with postgres://"),
        (&["--db", "host=db password=hush"], "begins with postgres://"),
        (&["--db", "postgres://oxo:hush@hush@db/games"], "%40"),
        (&["--db", "postgres://oxo:hush@db/games?colour=red"], "unknown option"),
        (&["--db", "postgres://oxo:hush@db/games", "--sync", "normal"], "for SQLite"),
        (&["--db", "postgres://oxo:hush@db/games", "--nats", "http://oxo:hush@bus"], "nats://USER"),
    ] {
        let output = startup_error(flags).await;
        assert!(output.contains(cause), "{flags:?}: {output}");
    }
    let output = error_of(&TempHome::new(), &["backup", "--db", "postgres://oxo:hush@db/games", "copy.db"]).await;
    assert!(output.contains("pg_dump"), "{output}");
    let output = error_of(&TempHome::new(), &["backup", "--db", "oxo.db", "postgres://oxo:hush@db/games"]).await;
    assert!(output.contains("oxo migrate"), "{output}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn nodes_that_start_together_create_the_tables_and_the_bots_once() {
    let cluster = Cluster::start().await;
    let counts = "SELECT version, (SELECT count(*) FROM server), (SELECT count(*) FROM players) FROM oxo_schema";
    assert_eq!(cluster.postgres.sql(counts), "2|1|12");
    assert!(startup_error(&["--db", &cluster.postgres.url()]).await.contains("in use by another oxo server"));
    cluster.postgres.sql("UPDATE oxo_schema SET version = 999");
    let output = startup_error(&["--db", &cluster.postgres.url(), "--nats", &cluster.nats.url()]).await;
    assert!(output.contains("written by a newer oxo (schema version 999"), "{output}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn without_nats_one_node_locks_the_database_and_resumes_its_games_at_once_after_a_crash() {
    let (postgres, nats) = (Service::postgres(None), Service::nats(None));
    let mut server = Server::launch(&["--db", &postgres.url()]).await;
    for flags in [&["--db", &postgres.url()][..], &["--db", &postgres.url(), "--nats", &nats.url()]] {
        assert!(startup_error(flags).await.contains("in use by another oxo server"));
    }
    let mut game = Game::start(&server, rated_settings()).await;
    game.play(&FIRST_WINS[..2]).await;
    server.kill_and_restart().await;
    game.reconnect(&server).await;
    game.play(&FIRST_WINS[2..]).await;
    assert_eq!(postgres.sql("SELECT count(*) FROM ratings"), "2");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn both_services_are_reached_over_tls_and_no_log_has_the_password() {
    let (home, issued) = (TempHome::new(), rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    let (certificate, key) = (issued.cert.pem(), issued.signing_key.serialize_pem());
    std::fs::write(home.path().join("ca.pem"), &certificate).unwrap();
    let (postgres, nats) = (Service::postgres(Some((&certificate, &key))), Service::nats(Some((&certificate, &key))));
    let (db, bus) = (format!("{}?sslmode=verify-full", postgres.url()), nats.url().replace("nats://", "tls://"));
    for (flags, cause) in [
        (["--db", &db, "--nats", &bus], "certificate"),
        (["--db", &postgres.url(), "--nats", &bus], "certificate"),
        (["--db", &postgres.url().replace(PASSWORD, "hush"), "--nats", &bus], "password authentication failed"),
    ] {
        let output = startup_error(&flags).await;
        assert!(output.contains(cause), "{output}");
    }

    let env = [("OXO_DB", &*format!("{db}&sslrootcert=ca.pem")), ("OXO_NATS", &bus), ("SSL_CERT_FILE", "ca.pem")];
    let server = Server::launch_in(home, &["--log", "trace"], &env).await;
    Game::start(&server, json!({})).await.play(&FIRST_WINS).await;
    let log = server.log();
    assert!(log.contains("games are kept in postgres://127.0.0.1:") && !log.contains("hush"), "{log}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_sqlite_database_migrates_to_postgresql_and_its_tokens_links_and_clocks_still_work() {
    let (mut old, postgres) = (Server::launch(&["--db", "oxo.db"]).await, Service::postgres(None));
    let seats = [Client::guest(&old, "Ada").await, Client::guest(&old, "Bo").await];
    let mut game = Game::between(Game::won_by_first(seats, rated_settings()).await, rated_settings()).await;
    // This is more than can be refunded as lag, so the first player's clock is sure to have run.
    tokio::time::sleep(std::time::Duration::from_millis(1100)).await;
    game.play(&FIRST_WINS[..2]).await;
    let create = json!({"type": "create", "key": "a\u{0}key", "local": [{"name": "Cy"}, {"name": "Di"}]});
    let local = game.seats[0].request_ok(create.clone()).await;
    game.seats[0].request_ok(json!({"type": "claim_name", "name": "Ada"})).await;
    let id = game.seats[0].request_ok(json!({"type": "create_tournament", "listed": true})).await["tournament"].take();
    let paths = ["leaderboard?preset=classic", "tournaments", &format!("tournaments/{}", id.as_str().unwrap())];
    let before = futures::future::join_all(paths.map(|path| old.api(path))).await;
    let migrate = ["migrate", "oxo.db", &postgres.url()];
    assert!(error_of(&old.home, &migrate).await.contains("in use"));
    old.process.kill().await;

    let run = old.home.start(&migrate).finish().await;
    assert!(run.stdout.contains("verified: 14 players, 3 games"), "{}{}", run.stdout, run.stderr);
    assert!(error_of(&old.home, &migrate).await.contains("has players already"));
    let check = old.home.start(&["check", "--db", &postgres.url()]).finish().await;
    assert!(
        check.status.success() && check.stdout.contains("sound games: 3, sound tournaments: 1"),
        "{}",
        check.stderr
    );

    let new = Server::launch(&["--db", &postgres.url()]).await;
    assert_eq!(futures::future::join_all(paths.map(|path| new.api(path))).await, before);
    game.reconnect(&new).await;
    assert!((500_000..600_000).contains(&game.state(0).await["clocks"][0].as_u64().unwrap()));
    game.play(&FIRST_WINS[2..]).await;
    let again = game.seats[0].request_ok(create).await;
    assert_eq!((&again["room"], &again["seats"][1]["name"]), (&local["room"], &json!("Di")));
    Game::won_by_first(game.seats, rated_settings()).await;
    assert_eq!(new.api("players/Ada").await["wins"], 3);
}
