//! Behaviour that only a cluster has. Most of these tests start their own PostgreSQL and `nats-server`, so they run
//! only with `--ignored`. The tests in `features` can run on a cluster too.

mod connecting;
mod cross_node;
mod faults;
mod standby;
mod startup_and_migration;

use serde_json::{Value, json};

use crate::support::{Client, Game, Server, rated_settings};

/// Starts a rated game in a room that the node `owner` owns, with each player connected to its node in `seats`.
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

/// Plays moves and resends each while it is `unavailable`, as a client should during a failover.
async fn play_with_retries(game: &mut Game, cells: &[(u8, u8)]) {
    for &cell in cells {
        let request = game.move_request(cell);
        game.seq = game.seats[game.turn].request_with_retry(request).await["seq"].take();
        game.turn = 1 - game.turn;
    }
}

/// Waits for the `state` that the server sends unasked once a room has a new owner.
async fn pushed_state(client: &mut Client) -> Value {
    client.wait_for(json!({"type": "state"})).await
}
