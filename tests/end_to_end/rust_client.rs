//! The `oxo-client` crate against the real server.

use oxo_client::{Connection, Login, ServerUrl, Update};
use oxo_protocol::{Join, Play, Reply, Request, Seq};
use serde_json::json;

use crate::support::{Client, Server, with_timeout};

#[tokio::test]
async fn a_move_made_while_the_server_is_down_is_played_when_it_is_back() {
    let mut server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    let room =
        ada.request_ok(json!({"type": "create", "first": "opponent"})).await["room"].as_str().unwrap().parse().unwrap();
    let mut bo = Connection::open(server.address.parse::<ServerUrl>().unwrap(), &Login::guest("Bo")).await.unwrap();
    let seq = bo.ask_state(Request::Join(Join::new(room, None))).await.unwrap().seq;

    server.process.kill().await;
    while with_timeout("the break", bo.next()).await.unwrap() != Update::Offline {}
    let id = bo.send(Request::Move(Play::new(room, seq, 2, 2)));
    server.restart().await;

    let mut mirrored = Vec::new();
    let outcome = loop {
        match with_timeout("the reply", bo.next()).await.unwrap() {
            Update::Room { state, .. } => mirrored.push(state.moves.len()),
            Update::Reply { id: answered, outcome } if answered == id => break outcome,
            _ => {}
        }
    };
    assert_eq!((mirrored, outcome), (vec![0, 1], Ok(Reply::Ok { seq: Some(Seq(5)) })));
}
