//! How, and for how long, chat and finished games are kept.

use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Game, Server, eventually, pluck, rated_settings};

/// The chat that a new spectator is sent, as names and texts.
async fn chat_of(server: &Server, room: &Value) -> Vec<Value> {
    let mut reader = Client::guest(server, "Reader").await;
    reader.watch(room).await;
    let lines = reader.wait_for(json!({"type": "chat_log"})).await["lines"].take();
    lines.as_array().unwrap().iter().map(|line| json!([line["name"], line["text"]])).collect()
}

#[tokio::test]
async fn the_last_of_a_rooms_chat_survives_a_kill_and_goes_with_an_erased_name() {
    let mut server = Server::without_rate_limits().await;
    let (mut game, mut cy) = (Game::start(&server, json!({})).await, Client::guest(&server, "Cy").await);
    for number in 0..40 {
        game.seats[0].request_ok(json!({"type": "chat", "room": game.room, "text": number.to_string()})).await;
    }
    cy.watch(&game.room).await;
    cy.request_ok(json!({"type": "chat", "room": game.room, "text": "I am Cy"})).await;
    game.seats[0].request_ok(json!({"type": "rename", "name": "Adele"})).await;
    server.kill_and_restart().await;
    game.reconnect(&server).await;
    let chat = chat_of(&server, &game.room).await;
    assert_eq!((chat.len(), &chat[0], &chat[29]), (30, &json!(["Adele", "11"]), &json!(["Cy", "I am Cy"])));

    // Cy has no seat in the room, and no socket there.
    cy.new_socket(&server).await.request_ok(json!({"type": "erase"})).await;
    eventually("Cy's line to go", async || chat_of(&server, &game.room).await == chat[..29]).await;
    assert_eq!(server.count_rows("chat_lines WHERE text IS NOT NULL"), 29);
}

#[tokio::test]
async fn chat_is_deleted_when_it_expires() {
    let server = Server::with_flags(&["--limit", "chat-expiry=2s"]).await;
    let mut game = Game::start(&server, json!({})).await;
    game.seats[0].request_ok(json!({"type": "chat", "room": game.room, "text": "hello"})).await;
    assert_eq!(server.count_rows("chat_lines"), 1);
    eventually("the line to expire", async || server.count_rows("chat_lines") == 0).await;
}

#[tokio::test]
async fn finished_games_expire_and_ratings_profiles_and_unfinished_games_stay() {
    let mut server = Server::start().await;
    let mut unfinished = Game::start(&server, json!({})).await;
    unfinished.play(&FIRST_WINS[..2]).await;
    let mut game = Game::start(&server, rated_settings()).await;
    game.play(&FIRST_WINS).await;
    let path = format!("players/{}", game.seats[0].welcome["player"].as_str().unwrap());
    let results = async |server: &Server| {
        let (profile, board) = (server.api(&path).await, server.api("leaderboard?preset=classic").await);
        json!([profile["wins"], profile["ratings"], board])
    };
    let before = results(&server).await;

    server.add_flags(&["--limit", "game-expiry=1s,guest-expiry=1s"]);
    server.kill_and_restart().await;
    eventually("the finished game to expire", async || server.count_rows("games") == 1).await;
    assert_eq!(server.api(&format!("rooms/{}", game.room.as_str().unwrap())).await["code"], "no_such_room");
    drop(Client::guest(&server, "Cy").await);
    eventually("guests to expire", async || server.count_rows("players WHERE name = 'Cy'") == 0).await;
    assert_eq!(results(&server).await, before);
    unfinished.reconnect(&server).await;
    assert_eq!(pluck(&unfinished.state(0).await["moves"], "row").len(), 2);

    // On SQLite this game gets the deleted one's id.
    let seats = [game.seats[0].new_socket(&server).await, game.seats[1].new_socket(&server).await];
    Game::won_by_first(seats, rated_settings()).await;
    assert_eq!(server.count_rows("ratings"), 4);
}

#[tokio::test]
async fn finished_games_are_archived_and_then_replay_and_go_on_as_before() {
    let mut server = Server::without_rate_limits().await;
    let mut games = Vec::new();
    // That is a whole batch for at least one node of a cluster.
    for _ in 0..48 {
        let mut game = Game::start(&server, rated_settings()).await;
        game.play(&FIRST_WINS).await;
        let record = game.seats[0].request_ok(json!({"type": "replay", "game": game.room})).await;
        games.push((game, record));
    }
    eventually("a batch to be archived", async || server.count_rows("archives") >= 16).await;
    server.kill_and_restart().await;
    assert_eq!(server.count_rows("events"), (48 - server.count_rows("archives")) * 10);
    for (mut game, before) in games {
        game.reconnect(&server).await;
        let after = game.seats[0].request_ok(json!({"type": "replay", "game": game.room})).await;
        for field in ["seq", "seats", "moves", "winner", "clocks"] {
            assert_eq!(after[field], before[field], "{field}");
        }
        game.command(0, "offer", "rematch").await;
        assert_eq!(game.command(1, "accept", "rematch").await["type"], "ok");
    }
}
