//! What only a cluster has. With `OXO_TEST_ON=cluster`, the tests of play, lobby and the rest run on one too.

mod cross_node;
mod faults;
mod startup_and_migration;

use serde_json::{Value, json};

use crate::support::{Client, Game, Server, rated_settings};

/// A rated game whose room is owned by `owner`, with its players on the other two nodes, which may be the same.
async fn game_across_nodes(owner: &Server, seats: [&Server; 2]) -> Game {
    let mut ada = Client::guest(owner, "Ada").await;
    let mut create = rated_settings();
    create["type"] = "create".into();
    let room = ada.request_ok(create).await["room"].take();
    let mut seats = [ada.new_socket(seats[0]).await, Client::guest(seats[1], "Bo").await];
    seats[1].join(&room).await;
    let seq = seats[0].join(&room).await["seq"].take();
    Game { seats, room, seq, turn: 0 }
}

/// Plays as a client should while parts of the service come and go.
async fn play_with_retries(game: &mut Game, cells: &[(u8, u8)]) {
    for &cell in cells {
        let request = game.move_request(cell);
        game.seq = game.seats[game.turn].request_with_retry(request).await["seq"].take();
        game.turn = 1 - game.turn;
    }
}

/// The `state` that comes unasked.
async fn pushed_state(client: &mut Client) -> Value {
    client.wait_for(json!({"type": "state"})).await
}
