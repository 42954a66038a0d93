//! A player's record against the computer, and the computer in quick matches.

use serde_json::{Value, json};

use crate::support::{Client, Server, assert_has, pluck};

/// Creates a game with these settings, and resigns it.
async fn resign_to(client: &mut Client, mut create: Value) {
    create["type"] = "create".into();
    let state = client.request_ok(create).await;
    client.request_ok(json!({"type": "resign", "room": state["room"], "seq": state["seq"]})).await;
}

/// Plays the first empty cell on 3×3 until the game ends, and returns whether the player has won.
async fn play_out(client: &mut Client, level: &str) -> bool {
    let mut state = client.request_ok(json!({"type": "create", "opponent": level})).await;
    let room = state["room"].clone();
    while state["status"] == "playing" {
        if state["turn"] == 0 {
            let is_free = |cell: &u8| {
                state["moves"].as_array().unwrap().iter().all(|it| it["row"] != cell / 3 || it["col"] != cell % 3)
            };
            let cell = (0..9).find(is_free).unwrap();
            client
                .request_ok(
                    json!({"type": "move", "room": room, "seq": state["seq"], "row": cell / 3, "col": cell % 3}),
                )
                .await;
        }
        state = client.watch(&room).await;
    }
    state["winner"] == 0
}

#[tokio::test]
async fn the_profile_has_the_record_and_the_highest_level_beaten_in_each_game() {
    let server = Server::without_rate_limits().await;
    let mut ada = Client::guest(&server, "Ada").await;
    while !play_out(&mut ada, "snail").await {}
    while !play_out(&mut ada, "random").await {}
    resign_to(&mut ada, json!({"opponent": "Dragon"})).await;
    resign_to(&mut ada, json!({"size": 15, "k": 5, "opponent": "easy"})).await;
    resign_to(&mut ada, json!({"size": 9, "k": 5, "opponent": "easy", "start": [[0, 0], [4, 4]]})).await;

    let profile = ada.request_ok(json!({"type": "profile"})).await;
    assert_eq!(pluck(&profile["computer"], "size"), [3, 15]);
    assert_has(&profile["computer"][0], json!({"wins": 2, "beaten": "snail"}));
    assert_eq!(pluck(&profile["computer"][0]["levels"], "level"), ["random", "snail", "best"]);
    assert_has(&profile["computer"][1], json!({"losses": 1, "beaten": null}));
    assert!(profile["games"] == 0 && server.api("leaderboard").await["players"] == json!([]));

    // On an empty server, the level above the highest beaten takes the seat and plays.
    ada.request_ok(json!({"type": "seek", "bots": true})).await;
    let room = ada.wait_for(json!({"type": "matched"})).await["room"].take();
    let state = ada.join(&room).await;
    assert!(pluck(&state["seats"], "level").contains(&json!("mouse")), "{state}");
    if state["you"] == json!([0]) {
        ada.request_ok(json!({"type": "move", "room": room, "seq": state["seq"], "row": 0, "col": 0})).await;
    }
    let has_moved = |state: &Value| {
        pluck(&state["moves"], "seat").iter().any(|seat| state["seats"][seat.as_u64().unwrap() as usize]["bot"] == true)
    };
    server.api_until(&format!("rooms/{}", room.as_str().unwrap()), has_moved).await;
}
