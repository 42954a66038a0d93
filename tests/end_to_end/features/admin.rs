//! `oxo admin`: the operator's commands to close rooms and tournaments, rename and ban players, and disable chat.

use serde_json::json;

use crate::support::{Client, FIRST_WINS, Game, Server, assert_has, pluck};

const SECRET: &str = "correct horse battery";

/// Runs `oxo admin`, and returns its standard output, or its standard error if it fails.
async fn admin(server: &Server, words: &[&str]) -> Result<String, String> {
    let finished = server
        .home
        .start(&[&["admin", "--server", &server.address, "--admin-secret", SECRET], words].concat())
        .finish()
        .await;
    if finished.status.success() { Ok(finished.stdout) } else { Err(finished.stderr) }
}

#[tokio::test]
async fn admin_commands_are_refused_without_the_right_secret() {
    assert!(admin(&Server::start().await, &["chat", "off"]).await.unwrap_err().contains("without an admin secret"));
    let server = Server::with_flags(&["--admin-secret", "another long secret"]).await;
    assert!(admin(&server, &["chat", "off"]).await.unwrap_err().contains("not the admin secret"));
    let weak = server.home.start(&["serve", "--listen", "127.0.0.1:0", "--admin-secret", "short"]).finish().await;
    assert!(weak.stderr.contains("at least 16 characters"));
}

#[tokio::test]
async fn a_closed_room_has_no_more_games_or_chat_and_is_in_no_list() {
    let mut server = Server::with_flags(&["--admin-secret", SECRET]).await;
    let (mut running, mut over) =
        (Game::start(&server, json!({"listed": true})).await, Game::start(&server, json!({"listed": true})).await);
    over.play(&FIRST_WINS).await;
    for game in [&running, &over] {
        assert_eq!(admin(&server, &["close", game.room.as_str().unwrap()]).await.unwrap(), "closed\n");
    }
    running.seats[1].wait_for(json!({"type": "ended", "reason": "cancelled"})).await;
    assert!(admin(&server, &["close", "zzzzzzzz"]).await.unwrap_err().contains("no room"));
    server.kill_and_restart().await;
    over.reconnect(&server).await;
    assert_eq!(over.command(0, "offer", "rematch").await["code"], "not_allowed");
    assert_eq!(
        over.seats[0].request(json!({"type": "chat", "room": over.room, "text": "hi"})).await["code"],
        "not_allowed"
    );
    assert_eq!(
        (server.api("games").await["games"].take(), server.api("lobby").await["featured"].is_null()),
        (json!([]), true)
    );
}

#[tokio::test]
async fn a_player_is_renamed_banned_and_unbanned_and_a_ban_and_disabled_chat_survive_a_restart() {
    let mut server = Server::with_flags(&["--admin-secret", SECRET]).await;
    let mut game = Game::start(&server, json!({})).await;
    game.play(&FIRST_WINS).await;
    let renamed = admin(&server, &["rename", &game.seats[0].tagged_name(), "Pupil"]).await.unwrap();
    assert_has(&game.seats[1].wait_for(json!({"type": "state"})).await["seats"][0], json!({"name": "Pupil"}));
    let pupil = renamed.trim().strip_prefix("renamed to ").unwrap();
    admin(&server, &["ban", pupil]).await.unwrap();
    admin(&server, &["chat", "off"]).await.unwrap();
    assert_eq!(game.seats[0].close_code().await, Some(1008));

    server.kill_and_restart().await;
    let hello = json!({"type": "hello", "v": 1, "token": game.seats[0].welcome["token"]});
    assert_eq!(Client::open(&server).await.request(hello).await["code"], "banned");
    assert_eq!(pluck(&server.api("leaderboard").await["players"], "name"), ["Bo"]);
    admin(&server, &["unban", pupil]).await.unwrap();
    assert_eq!(pluck(&server.api("leaderboard").await["players"], "name"), ["Pupil", "Bo"]);
    game.reconnect(&server).await;
    game.state(0).await;
    let chat = json!({"type": "chat", "room": game.room, "text": "hi"});
    assert_eq!(game.seats[0].request(chat.clone()).await["code"], "not_allowed");
    admin(&server, &["chat", "on"]).await.unwrap();
    game.seats[0].request_ok(chat).await;
}

#[tokio::test]
async fn a_closed_tournament_is_cancelled_and_in_no_list() {
    let mut server = Server::with_flags(&["--admin-secret", SECRET]).await;
    let made =
        Client::guest(&server, "Ada").await.request_ok(json!({"type": "create_tournament", "listed": true})).await;
    let id = made["tournament"].as_str().unwrap();
    assert_eq!(pluck(&server.api("tournaments").await["tournaments"], "tournament"), [id]);
    admin(&server, &["close", &format!("http://{}/t/{id}", server.address)]).await.unwrap();
    server.kill_and_restart().await;
    assert_eq!(server.api("tournaments").await["tournaments"], json!([]));
    assert_eq!(server.api(&format!("tournaments/{id}")).await["status"], "cancelled");
}
