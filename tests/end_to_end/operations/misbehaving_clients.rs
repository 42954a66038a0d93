//! Sockets that misbehave.

use futures::SinkExt;
use serde_json::json;
use tokio::net::TcpSocket;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Client, Server, Table, assert_has};

#[tokio::test]
async fn a_spectator_who_stops_reading_is_dropped_and_holds_up_nobody() {
    let server = Server::unlimited().await;
    let mut table = Table::start(&server, json!({"size": 20})).await;
    let narrow = TcpSocket::new_v4().unwrap();
    narrow.set_recv_buffer_size(4096).unwrap();
    let stalled = Client::over(narrow.connect(server.address.parse().unwrap()).await.unwrap()).await;
    let mut stalled = stalled.hello(json!({"type": "hello", "v": 1, "name": "Cy"})).await;
    stalled.enter("watch", &table.room).await;
    table.seats[1].until(json!({"type": "presence", "watchers": 1})).await;

    // The system's buffers take megabytes before the server's own queue begins to fill, so chat adds the bulk.
    table.seats[1].must(json!({"type": "mute", "room": table.room, "muted": true})).await;
    table.seats[0].must(json!({"type": "mute", "room": table.room, "muted": true})).await;
    let chat = json!({"type": "chat", "room": table.room, "text": "👩‍👩‍👧‍👦".repeat(300)});
    let mut cells = Table::long_game();
    while !table.seats[1].inbox.iter().any(|message| message["watchers"] == 0) {
        table.play(&[cells.next().expect("the spectator is dropped before the board is full")]).await;
        for _ in 0..10 {
            table.seats[0].must(chat.clone()).await;
        }
        assert_has(&table.seats[1].ask(json!({"type": "ping"})).await, json!({"type": "pong"}));
    }
    assert!(matches!(stalled.close_code().await, None | Some(1013)));
}

#[tokio::test]
async fn every_one_of_many_requests_sent_at_once_gets_one_reply() {
    let server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    let requests = [table.a_move((0, 0)), json!({"type": "watch", "room": "zzzzzzzz"}), json!({"type": "fly"})];
    for id in 100..700 {
        let mut request = requests[id % 3].clone();
        request["id"] = id.into();
        table.seats[0].send(&request).await;
    }
    let mut answered = Vec::new();
    while answered.len() < 600 {
        answered.extend(table.seats[0].next().await["id"].as_u64());
    }
    answered.sort_unstable();
    assert_eq!(answered, (100..700).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_frame_that_is_no_request_is_refused_and_the_socket_stays_open() {
    let server = Server::start().await;
    let mut client = Client::guest(&server, "Ada").await;
    let nested = format!(r#"{{"type":{}"#, "[".repeat(10_000));
    for frame in [Message::text("hello"), Message::text(nested), Message::binary(&b"{}"[..])] {
        client.socket.send(frame).await.unwrap();
        assert_has(&client.next().await, json!({"type": "error", "code": "bad_message"}));
    }
    client.must(json!({"type": "ping"})).await;
}

#[tokio::test]
async fn a_message_past_the_limit_closes_the_socket_with_1009() {
    let server = Server::start().await;
    let mut client = Client::guest(&server, "Ada").await;
    client.must(json!({"type": "ping", "padding": " ".repeat(16_000)})).await;
    client.send(&json!({"type": "ping", "padding": " ".repeat(16_384)})).await;
    assert_eq!(client.close_code().await, Some(1009));
}
