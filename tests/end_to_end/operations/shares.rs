//! One client's reads and games against the computer come out of its own share of the server.

use futures::SinkExt;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Client, FIRST_WINS, Game, Server, Tournament, assert_has};

/// Sends `count` copies of a request in one write, with ids from 1000 up.
async fn send_many(client: &mut Client, mut request: serde_json::Value, count: usize) {
    for id in 0..count {
        request["id"] = (1000 + id).into();
        client.socket.feed(Message::text(request.to_string())).await.unwrap();
    }
    client.socket.flush().await.unwrap();
}

/// A game between two players who have a few finished games to export.
async fn game_with_a_past(server: &Server) -> Game {
    let mut seats = [Client::guest(server, "Ada").await, Client::guest(server, "Bo").await];
    for _ in 0..5 {
        seats = Game::won_by_first(seats, json!({})).await;
    }
    Game::between(seats, json!({})).await
}

#[tokio::test]
async fn a_move_does_not_wait_for_the_reads_that_its_socket_sent_before_it() {
    let server = Server::start().await;
    let mut game = game_with_a_past(&server).await;
    send_many(&mut game.seats[0], json!({"type": "export"}), 1000).await;
    game.play(&FIRST_WINS[..1]).await;
    assert!(game.seats[0].inbox.iter().filter(|message| message["type"] == "export").count() < 400);
}

#[tokio::test]
async fn a_player_with_thirty_sockets_gets_no_more_reads_than_a_player_with_one() {
    let server = Server::with_flags(&["--limit", "reads-per-player=off"]).await;
    let [greedy, mut modest] = game_with_a_past(&server).await.seats;
    let mut sockets = Vec::new();
    for _ in 0..30 {
        sockets.push(greedy.new_socket(&server).await);
    }
    for socket in &mut sockets {
        send_many(socket, json!({"type": "export"}), 40).await;
    }
    send_many(&mut modest, json!({"type": "export"}), 40).await;
    modest.wait_for(json!({"id": 1039})).await;
    // With a share for each socket, each would have been served its 40 by now. With one between them, about 2.
    sockets[0].request_ok(json!({"type": "ping"})).await;
    assert!(sockets[0].inbox.len() < 20, "{}", sockets[0].inbox.len());
}

#[tokio::test]
async fn more_reads_than_can_wait_are_all_answered_in_order() {
    let server = Server::without_rate_limits().await;
    let mut ada = Client::guest(&server, "Ada").await;
    send_many(&mut ada, json!({"type": "leaderboard"}), 2500).await;
    for id in 1000..3500 {
        assert_has(&ada.next().await, json!({"type": "leaderboard", "id": id}));
    }
}

#[tokio::test]
async fn a_change_that_was_sent_behind_reads_is_made_even_if_the_socket_closes_at_once() {
    let server = Server::start().await;
    let (tournament, mut ada) = (Tournament::open(&server, json!({})).await, Client::guest(&server, "Ada").await);
    send_many(&mut ada, json!({"type": "leaderboard"}), 50).await;
    ada.send(&tournament.message("enter")).await;
    ada.socket.close(None).await.unwrap();
    tournament.poll_until(&server, |view| view["players"] == 1).await;
}

#[tokio::test]
async fn a_client_that_asks_for_a_large_tournament_many_times_at_once_is_not_closed() {
    let server = Server::start().await;
    let mut tournament = Tournament::open(&server, json!({"move_ms": 600_000})).await;
    for number in 0..64 {
        tournament.enter_client(&server, &format!("Bot {number}")).await;
    }
    tournament.as_organiser("start").await;
    tournament.as_organiser("cancel").await;
    let view = json!({"type": "tournament", "tournament": tournament.id});
    let count = 3 * 1024 * 1024 / tournament.organiser.request_ok(view.clone()).await.to_string().len();
    send_many(&mut tournament.organiser, view, count).await;
    assert_eq!(tournament.organiser.wait_for(json!({"id": 999 + count})).await["status"], "cancelled");
}

#[tokio::test]
async fn computer_opponents_stop_playing_each_other_when_the_last_person_has_left() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    let state = ada.request_ok(json!({"type": "create", "size": 20, "opponents": ["best", "best"]})).await;
    ada.request_ok(json!({"type": "resign", "room": state["room"], "seq": state["seq"]})).await;
    ada.leave(&state["room"]).await;
    let path = format!("rooms/{}", state["room"].as_str().unwrap());
    let end = server.api_until(&path, |state| state["status"] == "finished").await;
    assert_has(&end, json!({"winner": null, "reason": "abandoned"}));
}
