//! `oxo admin`

use serde_json::json;

use crate::support::{Client, FIRST_WINS, Server, Table, assert_has, column};

const SECRET: &str = "correct horse battery";

async fn admin(server: &Server, words: &[&str]) -> Result<String, String> {
    let finished = server
        .home
        .start(&[&["admin", "--server", &server.address, "--admin-secret", SECRET], words].concat())
        .finish()
        .await;
    if finished.status.success() { Ok(finished.stdout) } else { Err(finished.stderr) }
}

#[tokio::test]
async fn no_order_is_taken_without_the_right_secret() {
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
        (Table::start(&server, json!({"listed": true})).await, Table::start(&server, json!({"listed": true})).await);
    over.play(&FIRST_WINS).await;
    for table in [&running, &over] {
        assert_eq!(admin(&server, &["close", table.room.as_str().unwrap()]).await.unwrap(), "closed\n");
    }
    running.seats[1].until(json!({"type": "ended", "reason": "cancelled"})).await;
    assert!(admin(&server, &["close", "zzzzzzzz"]).await.unwrap_err().contains("no room"));
    server.crash().await;
    over.reconnect(&server).await;
    assert_eq!(over.command(0, "offer", "rematch").await["code"], "not_allowed");
    assert_eq!(
        over.seats[0].ask(json!({"type": "chat", "room": over.room, "text": "hi"})).await["code"],
        "not_allowed"
    );
    assert_eq!(
        (server.api("games").await["games"].take(), server.api("lobby").await["featured"].is_null()),
        (json!([]), true)
    );
}

#[tokio::test]
async fn a_player_is_renamed_banned_and_let_back_in_and_chat_stays_off_over_a_restart() {
    let mut server = Server::with_flags(&["--admin-secret", SECRET]).await;
    let mut table = Table::start(&server, json!({})).await;
    table.play(&FIRST_WINS).await;
    let renamed = admin(&server, &["rename", &table.seats[0].tagged(), "Pupil"]).await.unwrap();
    assert_has(&table.seats[1].until(json!({"type": "state"})).await["seats"][0], json!({"name": "Pupil"}));
    let pupil = renamed.trim().strip_prefix("renamed to ").unwrap();
    admin(&server, &["ban", pupil]).await.unwrap();
    admin(&server, &["chat", "off"]).await.unwrap();
    assert_eq!(table.seats[0].close_code().await, Some(1008));

    server.crash().await;
    let hello = json!({"type": "hello", "v": 1, "token": table.seats[0].welcome["token"]});
    assert_eq!(Client::open(&server).await.ask(hello).await["code"], "banned");
    assert_eq!(column(&server.api("leaderboard").await["players"], "name"), ["Bo"]);
    admin(&server, &["unban", pupil]).await.unwrap();
    assert_eq!(column(&server.api("leaderboard").await["players"], "name"), ["Pupil", "Bo"]);
    table.reconnect(&server).await;
    table.state(0).await;
    let chat = json!({"type": "chat", "room": table.room, "text": "hi"});
    assert_eq!(table.seats[0].ask(chat.clone()).await["code"], "not_allowed");
    admin(&server, &["chat", "on"]).await.unwrap();
    table.seats[0].must(chat).await;
}

#[tokio::test]
async fn a_closed_tournament_is_cancelled_and_in_no_list() {
    let mut server = Server::with_flags(&["--admin-secret", SECRET]).await;
    let made = Client::guest(&server, "Ada").await.must(json!({"type": "create_tournament", "listed": true})).await;
    let id = made["tournament"].as_str().unwrap();
    assert_eq!(column(&server.api("tournaments").await["tournaments"], "tournament"), [id]);
    admin(&server, &["close", &format!("http://{}/t/{id}", server.address)]).await.unwrap();
    server.crash().await;
    assert_eq!(server.api("tournaments").await["tournaments"], json!([]));
    assert_eq!(server.api(&format!("tournaments/{id}")).await["status"], "cancelled");
}
