//! Metrics and logs.

use std::fs;

use serde_json::{Value, json};

use crate::support::{FIRST_WINS, Game, Server, Signal, TempHome};

#[tokio::test]
async fn metrics_count_sockets_rooms_moves_and_refusals_and_contain_no_room_id() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    let first = game.move_request(FIRST_WINS[0]);
    game.play(&FIRST_WINS).await;
    game.seats[0].request_ok(first.clone()).await;
    game.seats[1].request(first).await;
    server.wait_for_sockets(2).await;
    for (name, value) in [
        ("oxo_rooms", 1),
        ("oxo_moves_total", 5),
        ("oxo_move_duration_seconds_count", 5),
        (r#"oxo_refusals_total{code="stale_seq"}"#, 1),
    ] {
        assert_eq!(server.metric(name).await, value, "{name}");
    }
    assert!(server.metric("oxo_commit_duration_seconds_count").await > 5);
    assert!(!server.get("/metrics").await.1.contains(game.room.as_str().unwrap()));
}

#[tokio::test]
async fn the_trace_log_identifies_room_and_socket_and_neither_it_nor_the_database_holds_a_secret() {
    let (secret, flags) = ("a secret of some length", ["--db", "oxo.db", "--log", "trace", "--log-format", "json"]);
    let mut server = Server::launch_in(TempHome::new(), &flags, &[("OXO_ADMIN_SECRET", secret)]).await;
    let mut game = Game::start(&server, json!({})).await;
    game.reconnect(&server).await;
    game.play(&FIRST_WINS).await;
    let code = game.seats[0].request_ok(json!({"type": "transfer"})).await["code"].take();
    game.seats[0].request_ok(json!({"type": "admin", "secret": secret, "order": "chat", "on": false})).await;
    server.process.signal(Signal::TERM);
    server.process.finish().await;

    let log = server.log();
    let lines: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.iter().any(|line| line["spans"][0]["room"] == game.room && line["socket"].is_u64()), "{log}");
    assert!(lines.iter().any(|line| line["spans"][0]["player"] == game.seats[0].welcome["player"]
        && line["spans"][0]["address"] == "127.0.0.1"));
    let database = String::from_utf8_lossy(&fs::read(server.database()).unwrap()).into_owned();
    for secret in [&game.seats[0].welcome["token"], &code, &json!(secret)].map(|it| it.as_str().unwrap()) {
        assert!(!log.contains(secret) && !database.contains(secret));
    }
}

#[tokio::test]
async fn a_server_without_a_terminal_survives_sighup_and_a_mistyped_log_level_is_refused() {
    let server = Server::start().await;
    server.process.signal(Signal::HUP);
    Game::start(&server, json!({})).await.play(&FIRST_WINS).await;
    assert!(server.home.start(&["serve", "--log", "verbose"]).finish().await.stderr.contains("expected error, warn"));
    assert!(server.home.start(&["serve", "--help"]).finish().await.stdout.contains("chat-per-player=20/10s"));
}
