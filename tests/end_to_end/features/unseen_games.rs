//! No clock runs for a player who has not been shown the game, and they are told of it wherever they are.

use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Game, Server, assert_has, eventually, rated_settings};

/// Asserts that the clock of `seat` is waiting, and that it starts only when `client` joins.
async fn assert_waits_for(client: &mut Client, other: &mut Client, room: &Value, seat: usize) {
    let waiting = other.join(room).await;
    assert!(waiting["clock_waits_ms"].is_u64() && waiting["turn"] == seat, "{waiting}");
    eventually("time to pass", async || {
        other.join(room).await["clocks_at_ms"].as_u64() > waiting["clocks_at_ms"].as_u64().map(|at| at + 20)
    })
    .await;
    other.inbox.clear();
    let shown = client.join(room).await;
    assert!(shown["clock_waits_ms"].is_null() && shown["clocks"] == waiting["clocks"], "{shown}");
    assert!(other.wait_for(json!({"type": "state"})).await["clock_waits_ms"].is_null());
}

#[tokio::test]
async fn a_rematch_that_starts_after_its_offerer_has_gone_waits_for_them() {
    let server = Server::start().await;
    let mut game = Game::start(&server, rated_settings()).await;
    game.play(&FIRST_WINS).await;
    game.command(1, "offer", "rematch").await;
    let mut elsewhere = game.seats[1].new_socket(&server).await;
    game.seats[0].join(&game.room).await;
    game.seats[0].inbox.clear();
    game.seats[1].socket.close(None).await.unwrap();
    game.seats[0].wait_for(json!({"type": "presence", "connected": [0]})).await;

    game.command(0, "accept", "rematch").await;
    elsewhere.wait_for(json!({"type": "matched", "room": game.room})).await;
    assert_waits_for(&mut elsewhere, &mut game.seats[0], &game.room, 1).await;
}

#[tokio::test]
async fn a_game_that_the_opponent_resumes_waits_for_the_player_who_left_during_the_pause() {
    let server = Server::start().await;
    let mut game = Game::start(&server, rated_settings()).await;
    game.play(&FIRST_WINS[..2]).await;
    game.command(0, "offer", "pause").await;
    game.command(1, "accept", "pause").await;
    game.seats[0].leave(&game.room).await;
    game.seats[0].inbox.clear();
    game.command(1, "resume", "").await;
    let [ada, bo] = &mut game.seats;
    ada.wait_for(json!({"type": "matched", "room": game.room})).await;
    assert_waits_for(ada, bo, &game.room, 0).await;
}

#[tokio::test]
async fn a_host_whose_tab_is_hidden_is_waited_for_when_the_friend_joins() {
    let server = Server::start().await;
    let (mut host, mut friend) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    let room = host.request_ok(json!({"type": "create", "clock": {"initial_ms": 60_000}})).await["room"].take();
    host.request_ok(json!({"type": "join", "room": room, "hidden": true})).await;
    assert_waits_for(&mut host, &mut friend, &room, 0).await;
}

#[tokio::test]
async fn a_challenge_whose_sender_never_comes_back_counts_for_nothing() {
    let server = Server::with_flags(&["--claim-after", "0"]).await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    let mut challenge = rated_settings();
    (challenge["type"], challenge["challenge"]) = ("create".into(), bo.welcome["player"].clone());
    let room = ada.request_ok(challenge).await["room"].take();
    ada.socket.close(None).await.unwrap();
    let profile = json!({"type": "profile", "player": ada.welcome["player"]});
    eventually("the challenger to be offline", async || bo.request_ok(profile.clone()).await["online"] == false).await;

    bo.watch(&room).await;
    bo.wait_for(json!({"type": "presence", "connected": []})).await;
    let state = bo.join(&room).await;
    assert!(state["clock_waits_ms"].is_u64(), "{state}");
    bo.request_ok(json!({"type": "claim", "room": room, "seq": state["seq"]})).await;
    bo.wait_for(json!({"type": "ended", "winner": null, "reason": "cancelled"})).await;
    assert_has(&bo.request_ok(profile).await, json!({"games": 0, "losses": 0, "ratings": []}));
}

#[tokio::test]
async fn a_player_who_is_not_in_the_room_is_told_that_their_game_has_ended() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.seats[0].leave(&game.room).await;
    game.command(1, "resign", "").await;
    game.seats[0].wait_for(json!({"type": "finished", "game": format!("{}-1", game.room.as_str().unwrap())})).await;
}
