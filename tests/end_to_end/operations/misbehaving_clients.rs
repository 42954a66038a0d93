//! Clients that stop reading, pipeline hundreds of requests, or send malformed or oversized frames.

use futures::SinkExt;
use serde_json::json;
use tokio::net::TcpSocket;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Client, Game, Server, assert_has};

#[tokio::test]
async fn a_spectator_who_stops_reading_is_disconnected_and_delays_nobody() {
    let server = Server::without_rate_limits().await;
    let mut game = Game::start(&server, json!({"size": 20})).await;
    let narrow = TcpSocket::new_v4().unwrap();
    narrow.set_recv_buffer_size(4096).unwrap();
    let stalled = Client::from_stream(narrow.connect(server.address.parse().unwrap()).await.unwrap()).await;
    let mut stalled = stalled.hello(json!({"type": "hello", "v": 1, "name": "Cy"})).await;
    stalled.watch(&game.room).await;
    game.seats[1].wait_for(json!({"type": "presence", "watchers": 1})).await;

    // The kernel buffers megabytes before the server's own queue begins to fill, so long chat lines supply the volume.
    // The players mute the chat, so that only the spectator is sent it.
    game.seats[1].request_ok(json!({"type": "mute", "room": game.room, "muted": true})).await;
    game.seats[0].request_ok(json!({"type": "mute", "room": game.room, "muted": true})).await;
    let chat = json!({"type": "chat", "room": game.room, "text": "👩‍👩‍👧‍👦".repeat(300)});
    let mut cells = Game::long_game_moves();
    while !game.seats[1].inbox.iter().any(|message| message["watchers"] == 0) {
        game.play(&[cells.next().expect("the spectator is dropped before the board is full")]).await;
        for _ in 0..10 {
            game.seats[0].request_ok(chat.clone()).await;
        }
        assert_has(&game.seats[1].request(json!({"type": "ping"})).await, json!({"type": "pong"}));
    }
    assert!(matches!(stalled.close_code().await, None | Some(1013)));
}

#[tokio::test]
async fn every_one_of_many_requests_sent_at_once_gets_one_reply() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    let requests = [game.move_request((0, 0)), json!({"type": "watch", "room": "zzzzzzzz"}), json!({"type": "fly"})];
    for id in 100..700 {
        let mut request = requests[id % 3].clone();
        request["id"] = id.into();
        game.seats[0].send(&request).await;
    }
    let mut answered = Vec::new();
    while answered.len() < 600 {
        answered.extend(game.seats[0].next().await["id"].as_u64());
    }
    answered.sort_unstable();
    assert_eq!(answered, (100..700).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_malformed_frame_is_refused_and_the_socket_stays_open() {
    let server = Server::start().await;
    let mut client = Client::guest(&server, "Ada").await;
    let nested = format!(r#"{{"type":{}"#, "[".repeat(10_000));
    for frame in [Message::text("hello"), Message::text(nested), Message::binary(&b"{}"[..])] {
        client.socket.send(frame).await.unwrap();
        assert_has(&client.next().await, json!({"type": "error", "code": "bad_message"}));
    }
    client.request_ok(json!({"type": "ping"})).await;
}

#[tokio::test]
async fn a_message_past_the_limit_closes_the_socket_with_1009() {
    let server = Server::start().await;
    let mut client = Client::guest(&server, "Ada").await;
    client.request_ok(json!({"type": "ping", "padding": " ".repeat(16_000)})).await;
    client.send(&json!({"type": "ping", "padding": " ".repeat(16_384)})).await;
    assert_eq!(client.close_code().await, Some(1009));
}
