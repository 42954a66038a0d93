//! A clock is charged only for its player's thinking: not for their link, a stalled server or a restart.
//!
//! The sleeps in these tests are their subject.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::sleep;

use crate::support::{Client, Game, Server, Signal, Tournament, assert_has, slow_link};

const TEN_MINUTES: i64 = 600_000;

fn hello(name: &str) -> Value {
    json!({"type": "hello", "v": 1, "name": name})
}

#[tokio::test]
async fn a_player_who_answers_at_once_from_behind_a_slow_link_is_charged_next_to_nothing() {
    let server = Server::start().await;
    let ada = Client::guest(&server, "Ada").await;
    let link = slow_link(server.next_address(), Duration::from_millis(300)).await;
    let bo = Client::from_stream(link).await.hello(hello("Bo")).await;
    let settings = json!({"size": 20, "first": "opponent", "clock": {"initial_ms": TEN_MINUTES}});
    let (mut game, mut left, mut charged) = (Game::between([ada, bo], settings).await, TEN_MINUTES, Vec::new());
    for col in 0..5 {
        game.seats[1].send(&game.move_request((0, col))).await;
        let moved = game.seats[0].wait_for(json!({"type": "moved", "seat": 1})).await;
        charged.push(left - moved["clocks"][1].as_i64().unwrap());
        (left, game.seq) = (moved["clocks"][1].as_i64().unwrap(), moved["seq"].clone());
        game.seats[0].send(&game.move_request((1, col))).await;
        game.seq = game.seats[1].wait_for(json!({"type": "moved", "seat": 0})).await["seq"].take();
    }
    // With no refund every move costs over 300 ms. The least is taken because a busy machine adds to the others.
    assert!(charged[0] < 300 && charged.iter().any(|&ms| ms < 50), "{charged:?}");
}

#[tokio::test]
async fn a_client_that_delays_its_pong_gains_at_most_a_second() {
    let server = Server::start().await;
    let mut cheat = Client::open(&server).await;
    // The ping comes with the welcome, and is answered only when that is read.
    cheat.send(&hello("Cheat")).await;
    sleep(Duration::from_millis(1400)).await;
    cheat.wait_for(json!({"type": "welcome"})).await;
    let seats = [cheat, Client::guest(&server, "Bo").await];
    let mut game = Game::between(seats, json!({"clock": {"initial_ms": TEN_MINUTES}})).await;
    let clock = async |game: &mut Game| game.state(1).await["clocks"][0].as_i64().unwrap();
    while clock(&mut game).await > TEN_MINUTES - 1300 {
        sleep(Duration::from_millis(100)).await;
    }
    game.play(&[(0, 0)]).await;
    assert!(clock(&mut game).await <= TEN_MINUTES - 300);
}

/// Freezes the server for longer than `client` has for their move, and sends that move meanwhile.
async fn move_during_a_freeze(server: &Server, client: &mut Client, state: &Value) {
    let request = json!({"type": "move", "room": state["room"], "seq": state["seq"], "row": 0, "col": 0});
    server.process.suspend().await;
    sleep(Duration::from_millis(3200)).await;
    client.send(&request).await;
    server.process.signal(Signal::CONT);
    client.request_with_retry(request).await;
    let state = client.request_with_retry(json!({"type": "join", "room": state["room"]})).await;
    assert_has(&state, json!({"status": "playing", "moves": [{"seat": 0, "row": 0, "col": 0}]}));
}

#[tokio::test]
async fn a_move_that_is_made_while_the_server_is_frozen_stands() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({"rated": true, "clock": {"initial_ms": 3000}})).await;
    let state = game.state(0).await;
    move_during_a_freeze(&server, &mut game.seats[0], &state).await;
}

#[tokio::test]
async fn a_frozen_server_forfeits_nobody_in_a_tournament() {
    // One process, because in a cluster the room could be on a node that is not frozen.
    let server = Server::launch(&["--db", "oxo.db"]).await;
    let mut tournament = Tournament::open(&server, json!({"move_ms": 3000})).await;
    let mut entrants = [tournament.enter_client(&server, "One").await, tournament.enter_client(&server, "Two").await];
    tournament.as_organiser("start").await;
    let room = entrants[0].wait_for(json!({"type": "matched"})).await["room"].take();
    let state = entrants[0].join(&room).await;
    let first = &mut entrants[usize::from(state["you"] != json!([0]))];
    first.join(&room).await;
    move_during_a_freeze(&server, first, &state).await;
}

#[tokio::test]
async fn after_a_restart_a_clock_waits_for_its_player_even_if_the_opponent_is_back() {
    let mut server = Server::with_flags(&["--claim-after", "0"]).await;
    let mut game = Game::start(&server, json!({"clock": {"initial_ms": 2500}})).await;
    server.kill_and_restart().await;
    game.reconnect(&server).await;
    let waiting = game.state(1).await;
    assert!((30_000..=60_000).contains(&waiting["clock_waits_ms"].as_u64().unwrap()), "{waiting}");
    sleep(Duration::from_millis(2600)).await;
    assert_eq!(game.command(1, "claim", "").await["code"], "not_allowed");

    let back = game.state(0).await;
    assert_has(&back, json!({"status": "playing", "clocks": waiting["clocks"]}));
    assert!(back["clock_waits_ms"].is_null(), "{back}");
    game.play(&[(0, 0)]).await;
}
