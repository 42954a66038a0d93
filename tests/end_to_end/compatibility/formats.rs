//! Changes of the stored format: what a later release wrote is refused and left whole, and a cluster writes nothing new
//! while an older node is alive.

use oxo_testbed::Service;
use serde_json::json;

use super::releases::releases;
use crate::support::{Client, FIRST_WINS, Game, Server, assert_has, eventually};

#[tokio::test]
async fn a_room_with_an_unknown_event_or_setting_is_refused_and_opens_once_that_is_understood() {
    let created = r#"{"created":{"#;
    for (known, unknown) in [
        (r#"{"moved":"#, r#"{"dropped":"#),
        (created, r#"{"created":{"gravity":true,"#),
        (created, r#"{"created":{"ruleset":{"variant":"hex"},"#),
    ] {
        let mut server = Server::start().await;
        let mut game = Game::start(&server, json!({"clock": {"initial_ms": 600_000}})).await;
        game.play(&FIRST_WINS[..2]).await;
        let mut restart_with = async |from, to| {
            server.process.kill().await;
            server.execute(&format!("UPDATE events SET event = replace(event, '{from}', '{to}')"));
            server.restart().await;
            game.seats[0].new_socket(&server).await.request(json!({"type": "join", "room": game.room})).await
        };
        let refusal = restart_with(known, unknown).await;
        assert!(
            refusal["code"] == "not_allowed" && refusal["message"].to_string().contains("later release"),
            "{refusal}"
        );
        assert_has(&restart_with(unknown, known).await, json!({"status": "playing", "seq": 6}));
        // A room that was set aside as damaged would have lost its deadline.
        assert_eq!(server.count_rows("rooms WHERE deadline IS NOT NULL"), 1);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_cluster_keeps_to_the_old_format_until_the_last_old_node_has_gone_and_then_refuses_old_nodes() {
    let (postgres, nats) = (Service::postgres(None), Service::nats(None));
    postgres.sql(&format!("\\i '{}'", releases()[0].join("postgres.sql").display()));
    // This is how a node of the first release registers. Its lease lasts for the whole test.
    let old_node = |id| format!("INSERT INTO nodes VALUES ({id}, 'old', TRUE, 0, now() + interval '1 hour')");
    postgres.sql(&format!("UPDATE nodes SET alive = FALSE; {}", old_node(7)));
    let server = Server::launch(&["--db", &postgres.url(), "--nats", &nats.url()]).await;

    let mut ada = Client::guest(&server, "Ada").await;
    assert_eq!(ada.request(json!({"type": "create", "hints": false})).await["type"], "state");
    let with_start = |kind| json!({"type": kind, "start": [[1, 1]]});
    for kind in ["create", "seek", "create_tournament"] {
        assert_eq!(ada.request(with_start(kind)).await["code"], "unavailable");
    }
    let mut game = Game::start(&server, json!({"clock": {"initial_ms": 600_000}})).await;
    game.play(&FIRST_WINS[..1]).await;
    game.command(0, "offer", "undo").await;
    game.command(1, "accept", "undo").await;
    game.command(0, "offer", "draw").await;
    assert_eq!(game.command(0, "withdraw", "draw").await["code"], "unavailable");
    let novelties = "SELECT version, (SELECT count(*) FROM rooms WHERE hold IS NOT NULL),
                     (SELECT count(*) FROM events WHERE event ~ 'refund_ms|hints|restores'),
                     (SELECT count(*) FROM games WHERE listing !~ '^{') FROM oxo_schema";
    assert_eq!(postgres.sql(novelties), "1|0|0|0");

    postgres.sql("UPDATE nodes SET alive = FALSE WHERE id = 7");
    eventually("the new format", async || game.command(0, "withdraw", "draw").await["type"] == "ok").await;
    assert_eq!(postgres.sql("SELECT version FROM oxo_schema"), "2");
    ada.request_ok(with_start("create")).await;
    postgres.sql(&format!("DO $$ BEGIN {}; EXCEPTION WHEN raise_exception THEN NULL; END $$", old_node(8)));
    assert_eq!(postgres.sql("SELECT count(*) FROM nodes WHERE id = 8"), "0");
}
