//! A healthy cluster behaves as one server, whichever node a socket is connected to.

use futures::future::join_all;
use serde_json::json;

use super::game_across_nodes;
use crate::support::{Client, Cluster, Game, Server, assert_has, eventually};

/// How many messages of each kind `node` has received from other nodes.
async fn messages_received(node: &Server) -> Vec<u64> {
    let kinds = ["request", "reply", "broadcast", "socket", "notice"];
    join_all(kinds.map(async |kind| node.metric(&format!("oxo_cluster_received_total{{kind=\"{kind}\"}}")).await)).await
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_move_costs_a_fixed_number_of_messages_and_none_to_a_node_with_no_socket_in_its_room() {
    let Cluster { nodes, .. } = &Cluster::start().await;
    let seats = [Client::guest(&nodes[0], "Ada").await, Client::guest(&nodes[1], "Bo").await];
    let mut game = Game::between(seats, json!({"size": 20})).await;
    let mut watchers = join_all((0..20).map(|_| Client::guest(&nodes[1], "Cy"))).await;
    join_all(watchers.iter_mut().map(|watcher| watcher.watch(&game.room))).await;
    game.seats[1].wait_for(json!({"type": "presence", "watchers": 20})).await;

    let before = join_all(nodes.iter().map(messages_received)).await;
    game.play(&Vec::from_iter(Game::long_game_moves().take(40))).await;
    for watcher in &mut watchers {
        for seq in 5..45 {
            assert_has(&watcher.next_except_presence().await, json!({"type": "moved", "seq": seq}));
        }
    }
    let after = join_all(nodes.iter().map(messages_received)).await;
    let added =
        |node: usize| Vec::from_iter(after[node].iter().zip(&before[node]).map(|(after, before)| after - before));
    assert_eq!([added(0), added(1)], [[20, 0, 0, 0, 0], [0, 20, 40, 0, 0]]);
    assert_eq!(after[2], [0; 5]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn presence_chat_names_and_revoked_tokens_reach_every_node() {
    let Cluster { nodes, .. } = &Cluster::start().await;
    let mut game = game_across_nodes(&nodes[0], [&nodes[1], &nodes[2]]).await;
    let [ada, bo] = &mut game.seats;
    ada.request_ok(json!({"type": "chat", "room": game.room, "text": "hello"})).await;
    bo.wait_for(json!({"type": "chat", "text": "hello"})).await;
    let profile = format!("players/{}", ada.welcome["player"].as_str().unwrap());
    assert_eq!(nodes[2].api(&profile).await["online"], true);

    let mut phone = ada.new_socket(&nodes[2]).await;
    phone.request_ok(json!({"type": "rename", "name": "Ada L."})).await;
    assert_eq!(bo.wait_for(json!({"type": "state"})).await["seats"][0]["name"], "Ada L.");
    let keep = phone.request_ok(json!({"type": "new_token"})).await["token"].take();
    phone.request_ok(json!({"type": "revoke", "keep": keep})).await;
    assert_eq!(ada.close_code().await, Some(1008));
    bo.wait_for(json!({"type": "presence", "connected": [1]})).await;
    drop(phone);
    eventually("Ada's absence", async || nodes[0].api(&profile).await["online"] == false).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn games_of_one_player_that_end_at_once_on_every_node_all_count() {
    let cluster = Cluster::start().await;
    let ada = Client::guest(&cluster.nodes[0], "Ada").await;
    let start =
        async |node| Game::between([ada.new_socket(node).await, Client::guest(node, "Bo").await], json!({})).await;
    let mut games = join_all(cluster.nodes.iter().cycle().take(30).map(start)).await;
    join_all(games.iter_mut().map(|game| game.play(&[(0, 0), (1, 1)]))).await;
    join_all(
        games.iter_mut().map(|it| it.seats[1].request_ok(json!({"type": "resign", "room": it.room, "seq": it.seq}))),
    )
    .await;
    assert_has(&cluster.nodes[1].api("leaderboard").await["players"][0], json!({"name": "Ada", "wins": 30}));

    let mut rivals = join_all(cluster.nodes.iter().cycle().take(12).map(|node| Client::guest(node, "Cy"))).await;
    let replies = join_all(rivals.iter_mut().map(|it| it.request(json!({"type": "claim_name", "name": "Cy"})))).await;
    assert_eq!(replies.iter().filter(|reply| reply["code"] == "name_taken").count(), 11);
}
