//! Identities, seats and moves.

use serde_json::json;

use crate::support::{Client, FIRST_WINS, Server, Table, assert_has};

#[tokio::test]
async fn two_play_and_a_spectator_who_comes_late_sees_the_rest() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({"symbol": "O"})).await;
    table.play(&FIRST_WINS[..2]).await;
    let mut cy = Client::guest(&server, "Cy").await;
    let state = cy.enter("watch", &table.room.as_str().unwrap().to_uppercase().into()).await;
    let moves = json!([{"seat": 0, "row": 0, "col": 0}, {"seat": 1, "row": 1, "col": 0}]);
    assert_has(
        &state,
        json!({"room": table.room, "seq": 6, "you": [], "status": "playing", "moves": moves, "turn": 0}),
    );
    assert_has(&state["seats"][1], json!({"name": "Bo", "symbol": "X"}));
    assert_has(&cy.ask(table.a_move((2, 2))).await, json!({"code": "not_a_player"}));

    table.play(&FIRST_WINS[2..]).await;
    cy.until(json!({"type": "moved", "seq": 9, "seat": 0, "row": 0, "col": 2, "turn": null})).await;
    let line = json!([[0, 0], [0, 1], [0, 2]]);
    cy.until(json!({"type": "ended", "seq": 10, "winner": 0, "reason": "line", "line": line})).await;
}

#[tokio::test]
async fn spectators_who_arrive_during_play_miss_nothing_and_see_nothing_twice() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({"size": 20})).await;
    let room = table.room.clone();
    let play = async {
        table.play(&Table::long_game().collect::<Vec<_>>()).await;
        table.command(0, "resign", "").await;
    };
    let arrive = async {
        let mut spectators = Vec::new();
        for _ in 0..20 {
            let mut spectator = Client::guest(&server, "Cy").await;
            spectators.push((spectator.enter("watch", &room).await, spectator));
        }
        spectators
    };
    let ((), spectators) = tokio::join!(play, arrive);
    assert!(spectators.iter().any(|(state, _)| (5..384).contains(&state["seq"].as_u64().unwrap())));
    for (state, mut spectator) in spectators {
        assert!(spectator.inbox.is_empty(), "nothing comes before the state");
        for seq in state["seq"].as_u64().unwrap() + 1..=385 {
            assert_eq!(spectator.next_but_presence().await["seq"], seq);
        }
    }
}

#[tokio::test]
async fn of_two_racing_moves_one_is_played_and_the_other_is_stale() {
    let server = Server::start().await;
    for _ in 0..10 {
        let mut table = Table::start(&server, json!({})).await;
        let (mut tab, moves) = (table.seats[0].again(&server).await, [(0, 0), (2, 2)].map(|at| table.a_move(at)));
        let [first, second] = moves;
        let mut replies = <[_; 2]>::from(tokio::join!(table.seats[0].ask(first), tab.ask(second)));
        replies.sort_by_key(|reply| reply["type"] != "ok");
        assert_has(&replies[0], json!({"type": "ok", "seq": 5}));
        assert_has(&replies[1], json!({"type": "error", "code": "stale_seq", "room": table.room, "seq": 5}));
    }
}

#[tokio::test]
async fn a_move_sent_again_after_a_lost_reply_gets_the_same_ok_and_leaves_one_mark() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    let request = table.a_move((1, 1));
    table.seats[0].send(&request).await;
    table.seats[1].until(json!({"type": "moved"})).await;
    table.reconnect(&server).await;
    assert_has(&table.seats[0].ask(request).await, json!({"type": "ok", "seq": 5}));
    assert_eq!(table.state(0).await["moves"], json!([{"seat": 0, "row": 1, "col": 1}]));
}

#[tokio::test]
async fn a_player_stays_present_when_their_old_socket_closes_after_the_new_one_came() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    let mut new = table.seats[0].again(&server).await;
    assert_has(&new.enter("join", &table.room).await, json!({"you": [0]}));
    let mut old = std::mem::replace(&mut table.seats[0], new);
    old.socket.close(None).await.unwrap();
    old.close_code().await;

    table.play(&[(0, 0), (1, 1)]).await;
    table.state(1).await;
    table.seats[1].must(json!({"type": "ping"})).await;
    let presence: Vec<_> = table.seats[1].inbox.iter().filter(|message| message["type"] == "presence").collect();
    assert!(!presence.is_empty() && presence.iter().all(|it| it["connected"] == json!([0, 1])), "{presence:?}");
}

#[tokio::test]
async fn a_second_tab_follows_the_game_and_either_may_move() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    let mut tab = table.seats[0].again(&server).await;
    tab.enter("join", &table.room).await;
    table.play(&[(0, 0), (1, 1)]).await;
    tab.until(json!({"type": "moved", "seq": 5})).await;
    tab.must(table.a_move((2, 2))).await;
    table.seats[0].until(json!({"type": "moved", "seq": 7, "seat": 0})).await;
}

#[tokio::test]
async fn nothing_that_is_broadcast_serves_as_a_token() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    let seen = format!("{}{}", table.seats[0].until(json!({"type": "joined"})).await, table.state(0).await);
    let mut thief = Client::open(&server).await;
    for value in seen.split('"') {
        assert_has(&thief.ask(json!({"type": "hello", "v": 1, "token": value})).await, json!({"code": "bad_token"}));
    }
}

#[tokio::test]
async fn a_name_that_shows_nothing_is_refused_and_the_socket_may_try_again() {
    let server = Server::start().await;
    let mut client = Client::open(&server).await;
    assert_has(&client.ask(json!({"type": "create"})).await, json!({"code": "hello_required"}));
    for name in ["", "   ", "\u{200B}\u{2060}"] {
        assert_has(&client.ask(json!({"type": "hello", "v": 1, "name": name})).await, json!({"code": "bad_name"}));
    }
    let hello = json!({"type": "hello", "v": 1, "name": " 李雷 "});
    assert_has(&client.ask(hello.clone()).await, json!({"type": "welcome", "name": "李雷"}));
    assert_has(&client.ask(hello).await, json!({"code": "not_allowed"}));
}

#[tokio::test]
async fn a_new_name_shows_in_the_room_and_outlasts_a_restart() {
    let mut server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    table.seats[0].must(json!({"type": "rename", "name": "Lovelace"})).await;
    assert_eq!(table.seats[1].until(json!({"type": "state", "you": [1]})).await["seats"][0]["name"], "Lovelace");
    server.crash().await;
    assert_eq!(table.seats[0].again(&server).await.welcome["name"], "Lovelace");
}

#[tokio::test]
async fn a_key_gives_one_room_for_each_player() {
    let server = Server::start().await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    let (mut tab, create) = (ada.again(&server).await, json!({"type": "create", "key": "k"}));
    let (first, second) = tokio::join!(ada.must(create.clone()), tab.must(create.clone()));
    assert_eq!(first["room"], second["room"]);
    assert_ne!(first["room"], bo.must(create).await["room"]);
}

#[tokio::test]
async fn leaving_stops_the_events_and_keeps_the_seat() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    table.seats[1].enter("leave", &table.room).await;
    table.seats[1].inbox.clear();
    table.play(&[(0, 0)]).await;
    assert_has(&table.state(1).await, json!({"you": [1], "turn": 1}));
    assert_eq!(table.seats[1].inbox, [] as [serde_json::Value; 0]);
}

#[tokio::test]
async fn http_gives_health_and_a_spectators_state() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    table.play(&[(1, 1)]).await;
    let mut watched = Client::guest(&server, "Cy").await.enter("watch", &table.room).await;
    watched.as_object_mut().unwrap().remove("id");
    let (status, body) = server.get(&format!("/api/rooms/{}", table.room.as_str().unwrap())).await;
    assert_eq!((status, body.parse::<serde_json::Value>().unwrap()), (200, watched));
    assert_eq!(server.get("/healthz").await, (200, "ok\n".into()));
    for id in ["zzzzzzzz", "nope"] {
        let (status, body) = server.get(&format!("/api/rooms/{id}")).await;
        assert!(status == 404 && body.contains("no_such_room"), "{body}");
    }
}

#[tokio::test]
async fn a_transfer_code_lets_one_more_device_in_once_and_only_while_it_is_fresh() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    let mut code = async || ada.must(json!({"type": "transfer"})).await["code"].take();
    let hello = async |field: &str, secret: &serde_json::Value| {
        Client::open(&server).await.ask(json!({"type": "hello", "v": 1, field: secret})).await
    };
    let (replaced, fresh) = (code().await, code().await);
    assert_eq!(hello("token", &fresh).await["code"], "bad_token");
    let moved = hello("code", &fresh).await;
    assert_has(&hello("token", &moved["token"]).await, json!({"type": "welcome", "name": "Ada"}));

    let expired = code().await;
    server.execute("UPDATE tokens SET expires_ms = expires_ms - 3600000");
    for secret in [&replaced, &fresh, &expired, &moved["token"]] {
        assert_eq!(hello("code", secret).await["code"], "bad_token");
    }
    assert_eq!(ada.again(&server).await.welcome["player"], moved["player"]);
}
