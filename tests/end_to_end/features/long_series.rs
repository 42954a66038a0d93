//! A room with many games: each is loaded from a snapshot, without reading the games before it.

use serde_json::json;

use crate::support::{FIRST_WINS, Game, Server, assert_has};

#[tokio::test]
async fn a_late_game_is_replayed_exported_loaded_and_renamed_without_the_start_of_the_log() {
    let mut server = Server::start().await;
    let (mut game, mut endings) = (Game::start(&server, json!({"clock": {"initial_ms": 600_000}})).await, Vec::new());
    for _ in 0..40 {
        game.play(&FIRST_WINS).await;
        endings.push(game.state(0).await);
        game.command(0, "offer", "rematch").await;
        game.command(1, "accept", "rematch").await;
    }
    let room = game.room.as_str().unwrap().to_owned();
    let replay = |number: usize| json!({"type": "replay", "game": format!("{room}-{number}")});
    // The first release stored no snapshots. The first read of such a log adds them.
    let snapshots = server.count_rows("snapshots");
    server.execute("DELETE FROM snapshots WHERE game < 38");
    for (number, ending) in (1..).zip(&endings) {
        let record = game.seats[0].request_ok(replay(number)).await;
        for field in ["seats", "moves", "score", "winner", "clocks", "game"] {
            assert_eq!(record[field], ending[field], "{field} of game {number}");
        }
    }

    assert_eq!(server.count_rows("snapshots"), snapshots);

    // Whatever still reads the first game now fails.
    server.process.kill().await;
    server.execute("UPDATE events SET event = '{' WHERE seq = 5");
    server.restart().await;
    game.reconnect(&server).await;
    assert_eq!(game.seats[0].request(replay(1)).await["code"], "damaged");
    assert_eq!(game.seats[0].request_ok(replay(40)).await["score"], json!([20, 20]));
    assert_eq!(game.seats[0].request_ok(json!({"type": "export"})).await["records"].as_array().unwrap().len(), 20);
    assert_has(&game.state(0).await, json!({"game": 41, "score": [20, 20]}));
    game.seats[0].request_ok(json!({"type": "rename", "name": "Adele"})).await;
    assert_eq!(game.seats[0].wait_for(json!({"type": "state"})).await["seats"][0]["name"], "Adele");
    game.play(&FIRST_WINS).await;
}
