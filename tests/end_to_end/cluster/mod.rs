//! What only a cluster has. With `OXO_TEST_ON=cluster`, the tests of play, lobby and the rest run on one too.

mod cross_node;
mod faults;
mod startup_and_migration;

use serde_json::{Value, json};

use crate::support::{Client, Server, Table, rated};

/// A rated game whose room is owned by `owner`, with its players on the other two nodes, which may be the same.
async fn game(owner: &Server, seats: [&Server; 2]) -> Table {
    let mut ada = Client::guest(owner, "Ada").await;
    let mut create = rated();
    create["type"] = "create".into();
    let room = ada.must(create).await["room"].take();
    let mut seats = [ada.again(seats[0]).await, Client::guest(seats[1], "Bo").await];
    seats[1].enter("join", &room).await;
    let seq = seats[0].enter("join", &room).await["seq"].take();
    Table { seats, room, seq, turn: 0 }
}

/// Plays as a client should while parts of the service come and go.
async fn play_on(table: &mut Table, cells: &[(u8, u8)]) {
    for &cell in cells {
        let request = table.a_move(cell);
        table.seq = table.seats[table.turn].insist(request).await["seq"].take();
        table.turn = 1 - table.turn;
    }
}

/// The `state` that comes unasked.
async fn fresh_state(client: &mut Client) -> Value {
    client.until(json!({"type": "state"})).await
}
