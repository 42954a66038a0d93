//! The core of the protocol: saying `hello`, joining and watching a room, and making moves.

use serde_json::json;

use crate::support::{Client, FIRST_WINS, Game, Server, assert_has};

#[tokio::test]
async fn two_play_and_a_spectator_who_comes_late_sees_the_rest() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({"symbol": "O"})).await;
    game.play(&FIRST_WINS[..2]).await;
    let mut cy = Client::guest(&server, "Cy").await;
    let state = cy.watch(&game.room.as_str().unwrap().to_uppercase().into()).await;
    let moves = json!([{"seat": 0, "row": 0, "col": 0}, {"seat": 1, "row": 1, "col": 0}]);
    assert_has(&state, json!({"room": game.room, "seq": 6, "you": [], "status": "playing", "moves": moves, "turn": 0}));
    assert_has(&state["seats"][1], json!({"name": "Bo", "symbol": "X"}));
    assert_has(&cy.request(game.move_request((2, 2))).await, json!({"code": "not_a_player"}));

    game.play(&FIRST_WINS[2..]).await;
    cy.wait_for(json!({"type": "moved", "seq": 9, "seat": 0, "row": 0, "col": 2, "turn": null})).await;
    let line = json!([[0, 0], [0, 1], [0, 2]]);
    cy.wait_for(json!({"type": "ended", "seq": 10, "winner": 0, "reason": "line", "line": line})).await;
}

#[tokio::test]
async fn spectators_who_arrive_during_play_miss_nothing_and_see_nothing_twice() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({"size": 20})).await;
    let room = game.room.clone();
    let play = async {
        game.play(&Game::long_game_moves().collect::<Vec<_>>()).await;
        game.command(0, "resign", "").await;
    };
    let arrive = async {
        let mut spectators = Vec::new();
        for _ in 0..20 {
            let mut spectator = Client::guest(&server, "Cy").await;
            spectators.push((spectator.watch(&room).await, spectator));
        }
        spectators
    };
    let ((), spectators) = tokio::join!(play, arrive);
    assert!(spectators.iter().any(|(state, _)| (5..384).contains(&state["seq"].as_u64().unwrap())));
    for (state, mut spectator) in spectators {
        assert!(spectator.inbox.is_empty(), "nothing comes before the state");
        for seq in state["seq"].as_u64().unwrap() + 1..=385 {
            assert_eq!(spectator.next_except_presence().await["seq"], seq);
        }
    }
}

#[tokio::test]
async fn of_two_racing_moves_one_is_played_and_the_other_is_stale() {
    let server = Server::start().await;
    for _ in 0..10 {
        let mut game = Game::start(&server, json!({})).await;
        let (mut tab, moves) =
            (game.seats[0].new_socket(&server).await, [(0, 0), (2, 2)].map(|at| game.move_request(at)));
        let [first, second] = moves;
        let mut replies = <[_; 2]>::from(tokio::join!(game.seats[0].request(first), tab.request(second)));
        replies.sort_by_key(|reply| reply["type"] != "ok");
        assert_has(&replies[0], json!({"type": "ok", "seq": 5}));
        assert_has(&replies[1], json!({"type": "error", "code": "stale_seq", "room": game.room, "seq": 5}));
    }
}

#[tokio::test]
async fn a_move_sent_again_after_a_lost_reply_gets_the_same_ok_and_leaves_one_mark() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    let request = game.move_request((1, 1));
    game.seats[0].send(&request).await;
    game.seats[1].wait_for(json!({"type": "moved"})).await;
    game.reconnect(&server).await;
    assert_has(&game.seats[0].request(request).await, json!({"type": "ok", "seq": 5}));
    assert_eq!(game.state(0).await["moves"], json!([{"seat": 0, "row": 1, "col": 1}]));
}

#[tokio::test]
async fn a_player_stays_present_when_their_old_socket_closes_after_the_new_one_came() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    let mut new = game.seats[0].new_socket(&server).await;
    assert_has(&new.join(&game.room).await, json!({"you": [0]}));
    let mut old = std::mem::replace(&mut game.seats[0], new);
    old.socket.close(None).await.unwrap();
    old.close_code().await;

    game.play(&[(0, 0), (1, 1)]).await;
    game.state(1).await;
    game.seats[1].request_ok(json!({"type": "ping"})).await;
    let presence: Vec<_> = game.seats[1].inbox.iter().filter(|message| message["type"] == "presence").collect();
    assert!(!presence.is_empty() && presence.iter().all(|it| it["connected"] == json!([0, 1])), "{presence:?}");
}

#[tokio::test]
async fn a_second_tab_follows_the_game_and_either_may_move() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    let mut tab = game.seats[0].new_socket(&server).await;
    tab.join(&game.room).await;
    game.play(&[(0, 0), (1, 1)]).await;
    tab.wait_for(json!({"type": "moved", "seq": 5})).await;
    tab.request_ok(game.move_request((2, 2))).await;
    game.seats[0].wait_for(json!({"type": "moved", "seq": 7, "seat": 0})).await;
}

#[tokio::test]
async fn nothing_that_is_broadcast_serves_as_a_token() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    let seen = format!("{}{}", game.seats[0].wait_for(json!({"type": "joined"})).await, game.state(0).await);
    let mut eavesdropper = Client::open(&server).await;
    for value in seen.split('"') {
        assert_has(
            &eavesdropper.request(json!({"type": "hello", "v": 1, "token": value})).await,
            json!({"code": "bad_token"}),
        );
    }
}

#[tokio::test]
async fn an_invisible_name_is_refused_and_the_socket_may_try_again() {
    let server = Server::start().await;
    let mut client = Client::open(&server).await;
    assert_has(&client.request(json!({"type": "create"})).await, json!({"code": "hello_required"}));
    for name in ["", "   ", "\u{200B}\u{2060}"] {
        assert_has(&client.request(json!({"type": "hello", "v": 1, "name": name})).await, json!({"code": "bad_name"}));
    }
    let hello = json!({"type": "hello", "v": 1, "name": " 李雷 "});
    assert_has(&client.request(hello.clone()).await, json!({"type": "welcome", "name": "李雷"}));
    assert_has(&client.request(hello).await, json!({"code": "not_allowed"}));
}

#[tokio::test]
async fn a_new_name_shows_in_the_room_and_survives_a_restart() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.seats[0].request_ok(json!({"type": "rename", "name": "Lovelace"})).await;
    assert_eq!(game.seats[1].wait_for(json!({"type": "state", "you": [1]})).await["seats"][0]["name"], "Lovelace");
    server.kill_and_restart().await;
    assert_eq!(game.seats[0].new_socket(&server).await.welcome["name"], "Lovelace");
}

#[tokio::test]
async fn an_idempotency_key_creates_one_room_per_player() {
    let server = Server::start().await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    let (mut tab, create) = (ada.new_socket(&server).await, json!({"type": "create", "key": "k"}));
    let (first, second) = tokio::join!(ada.request_ok(create.clone()), tab.request_ok(create.clone()));
    assert_eq!(first["room"], second["room"]);
    assert_ne!(first["room"], bo.request_ok(create).await["room"]);
}

#[tokio::test]
async fn leaving_stops_the_events_and_keeps_the_seat() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.seats[1].leave(&game.room).await;
    game.seats[1].inbox.clear();
    game.play(&[(0, 0)]).await;
    assert_has(&game.state(1).await, json!({"you": [1], "turn": 1}));
    assert_eq!(game.seats[1].inbox, [] as [serde_json::Value; 0]);
}

#[tokio::test]
async fn http_gives_health_and_a_spectators_state() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.play(&[(1, 1)]).await;
    let mut watched = Client::guest(&server, "Cy").await.watch(&game.room).await;
    watched.as_object_mut().unwrap().remove("id");
    let (status, body) = server.get(&format!("/api/rooms/{}", game.room.as_str().unwrap())).await;
    assert_eq!((status, body.parse::<serde_json::Value>().unwrap()), (200, watched));
    assert_eq!(server.get("/healthz").await, (200, "ok\n".into()));
    for id in ["zzzzzzzz", "nope"] {
        let (status, body) = server.get(&format!("/api/rooms/{id}")).await;
        assert!(status == 404 && body.contains("no_such_room"), "{body}");
    }
}

#[tokio::test]
async fn a_transfer_code_signs_in_one_device_once_and_not_after_it_is_replaced_or_expired() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    let mut code = async || ada.request_ok(json!({"type": "transfer"})).await["code"].take();
    let hello = async |field: &str, secret: &serde_json::Value| {
        Client::open(&server).await.request(json!({"type": "hello", "v": 1, field: secret})).await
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
    assert_eq!(ada.new_socket(&server).await.welcome["player"], moved["player"]);
}
