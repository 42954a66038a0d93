//! `oxo bot`, and the server's built-in computer opponents.

use futures::SinkExt;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Client, Server, assert_has};

/// Has the random bot play the heuristic bot. Returns the moves, and what the heuristic and the random bot printed.
async fn bot_match(server: &Server, seed: &str) -> (Value, [String; 2]) {
    let mut host = Client::guest(server, "Host").await;
    let room = host.request_ok(json!({"type": "create", "size": 9, "k": 4})).await["room"].take();
    host.leave(&room).await;
    host.watch(&room).await;
    let bot = |level| {
        let id = room.as_str().unwrap();
        server.home.start(&["bot", "--server", &server.address, "--room", id, "--level", level, "--seed", seed])
    };
    let mut random = bot("random");
    host.wait_for(json!({"type": "joined", "seat": 0, "name": "random bot", "bot": true})).await;
    let finished = [bot("heuristic").finish().await, random.finish().await];
    assert!(finished.iter().all(|it| it.status.success()));
    (host.watch(&room).await["moves"].take(), finished.map(|it| it.stdout))
}

#[tokio::test]
async fn two_bots_play_each_other_and_a_seed_repeats_the_game() {
    let server = Server::start().await;
    let (moves, [heuristic, random]) = bot_match(&server, "1").await;
    assert!(
        heuristic.starts_with("won: heuristic bot (O) wins") && random.starts_with("lost: "),
        "{heuristic}{random}"
    );
    assert_eq!(bot_match(&server, "1").await.0, moves);
    assert_ne!(bot_match(&server, "2").await.0, moves);
}

#[tokio::test]
async fn a_bot_that_gets_no_seat_says_why() {
    let server = Server::start().await;
    let link = format!("http://{}/r/zzzzzzzz", server.address);
    let finished = server.home.start(&["bot", "--server", &link]).finish().await;
    assert_eq!((finished.status.code(), &*finished.stderr), (Some(1), "error: There is no room zzzzzzzz.\n"));
}

#[tokio::test]
async fn the_servers_bot_makes_a_move_that_was_due_before_a_restart() {
    let mut server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    let state = ada.request_ok(json!({"type": "create", "opponent": "heuristic"})).await;
    assert_has(&state["seats"][1], json!({"name": "Computer (heuristic)", "bot": true, "level": "heuristic"}));

    // This trigger fails the write of the bot's move, so that it is still the bot's turn when the server is killed.
    let db = rusqlite::Connection::open(server.database()).unwrap();
    db.execute_batch(
        "CREATE TRIGGER hold BEFORE INSERT ON events WHEN new.seq > 5 BEGIN SELECT RAISE(FAIL, 'held'); END",
    )
    .unwrap();
    ada.request_ok(json!({"type": "move", "room": state["room"], "seq": 4, "row": 0, "col": 0})).await;
    server.process.kill().await;
    db.execute_batch("DROP TRIGGER hold").unwrap();
    server.restart().await;

    let mut ada = ada.new_socket(&server).await;
    if ada.join(&state["room"]).await["turn"] == 1 {
        ada.wait_for(json!({"type": "moved"})).await;
    }
    assert_has(&ada.join(&state["room"]).await, json!({"seq": 6, "turn": 0}));
}

#[tokio::test]
async fn a_bot_that_is_offered_a_draw_on_its_turn_moves_once() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    let mut offers_made = 0;
    for _ in 0..10 {
        let room =
            ada.request_ok(json!({"type": "create", "size": 20, "k": 5, "opponent": "heuristic"})).await["room"].take();
        // The move is only buffered, and goes out in one write with the offer, so the bot cannot answer in between.
        let first_move = json!({"type": "move", "room": room, "seq": 4, "row": 9, "col": 9});
        ada.socket.feed(Message::text(first_move.to_string())).await.unwrap();
        let offered = ada.request(json!({"type": "offer", "room": room, "seq": 5, "what": "draw"})).await;
        offers_made += usize::from(offered["type"] == "ok");
        ada.wait_for(json!({"type": "moved", "room": room, "seat": 1})).await;
        let state = ada.join(&room).await;
        assert_has(&state, json!({"status": "playing", "turn": 0}));
        assert_eq!((state["moves"].as_array().unwrap().len(), state.get("offers")), (2, None));
    }
    assert!(offers_made > 0);
}

#[tokio::test]
async fn the_servers_bot_answers_every_offer() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    let create = json!({"type": "create", "opponent": "random", "clock": {"initial_ms": 600_000, "increment_ms": 0}});
    let room = ada.request_ok(create).await["room"].take();
    let mut seq = json!(4);
    for (mut request, result) in [
        (json!({"type": "move", "row": 1, "col": 1}), json!({"type": "moved", "seat": 1})),
        (json!({"type": "offer", "what": "undo"}), json!({"type": "undone", "moves": 0, "turn": 0})),
        (json!({"type": "offer", "what": "draw"}), json!({"type": "declined", "seat": 1, "what": "draw"})),
        (json!({"type": "offer", "what": "pause"}), json!({"type": "paused", "seat": 0})),
        (json!({"type": "resign"}), json!({"type": "ended", "winner": 1})),
        (json!({"type": "offer", "what": "rematch"}), json!({"type": "moved", "seat": 1})),
    ] {
        (request["room"], request["seq"]) = (room.clone(), seq);
        ada.request_ok(request).await;
        seq = ada.wait_for(result).await["seq"].take();
    }
}

#[tokio::test]
async fn bots_and_people_share_a_game_and_an_unknown_level_is_refused_with_the_known_ones() {
    let server = Server::start().await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    let refusal = ada.request(json!({"type": "create", "opponent": "grandmaster"})).await;
    assert!(refusal["code"] == "bad_settings" && refusal["message"].as_str().unwrap().contains("heuristic"));

    let create =
        json!({"type": "create", "size": 9, "players": 4, "opponents": ["random", "random"], "first": "opponent"});
    let room = ada.request_ok(create).await["room"].take();
    assert_has(&bo.join(&room).await, json!({"you": [3], "turn": 1}));
    bo.wait_for(json!({"type": "moved", "seat": 2, "turn": 3})).await;
}
