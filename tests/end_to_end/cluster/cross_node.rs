//! One service, whichever node a socket is on.

use futures::future::join_all;
use serde_json::json;

use super::game;
use crate::support::{Client, Cluster, Server, Table, assert_has, eventually};

async fn received(node: &Server) -> Vec<u64> {
    let kinds = ["request", "reply", "broadcast", "socket", "notice"];
    join_all(kinds.map(async |kind| node.metric(&format!("oxo_cluster_received_total{{kind=\"{kind}\"}}")).await)).await
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_move_crosses_a_fixed_number_of_times_and_never_to_a_node_with_no_socket_in_its_room() {
    let Cluster { nodes, postgres: _postgres, nats: _nats } = Cluster::start().await;
    let seats = [Client::guest(&nodes[0], "Ada").await, Client::guest(&nodes[1], "Bo").await];
    let mut table = Table::between(seats, json!({"size": 20})).await;
    let mut watchers = join_all((0..20).map(|_| Client::guest(&nodes[1], "Cy"))).await;
    join_all(watchers.iter_mut().map(|watcher| watcher.enter("watch", &table.room))).await;
    table.seats[1].until(json!({"type": "presence", "watchers": 20})).await;

    let before = join_all(nodes.iter().map(received)).await;
    table.play(&Vec::from_iter(Table::long_game().take(40))).await;
    for watcher in &mut watchers {
        for seq in 5..45 {
            assert_has(&watcher.next_but_presence().await, json!({"type": "moved", "seq": seq}));
        }
    }
    let after = join_all(nodes.iter().map(received)).await;
    let added =
        |node: usize| Vec::from_iter(after[node].iter().zip(&before[node]).map(|(after, before)| after - before));
    assert_eq!([added(0), added(1)], [[20, 0, 0, 0, 0], [0, 20, 40, 0, 0]]);
    assert_eq!(after[2], [0; 5]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn presence_chat_names_and_revoked_tokens_reach_every_node() {
    let Cluster { nodes, postgres: _postgres, nats: _nats } = Cluster::start().await;
    let mut table = game(&nodes[0], [&nodes[1], &nodes[2]]).await;
    let [ada, bo] = &mut table.seats;
    ada.must(json!({"type": "chat", "room": table.room, "text": "hello"})).await;
    bo.until(json!({"type": "chat", "text": "hello"})).await;
    let profile = format!("players/{}", ada.welcome["player"].as_str().unwrap());
    assert_eq!(nodes[2].api(&profile).await["online"], true);

    let mut phone = ada.again(&nodes[2]).await;
    phone.must(json!({"type": "rename", "name": "Ada L."})).await;
    assert_eq!(bo.until(json!({"type": "state"})).await["seats"][0]["name"], "Ada L.");
    let keep = phone.must(json!({"type": "new_token"})).await["token"].take();
    phone.must(json!({"type": "revoke", "keep": keep})).await;
    assert_eq!(ada.close_code().await, Some(1008));
    bo.until(json!({"type": "presence", "connected": [1]})).await;
    drop(phone);
    eventually("Ada's absence", async || nodes[0].api(&profile).await["online"] == false).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn games_of_one_player_that_end_at_once_on_every_node_all_count() {
    let cluster = Cluster::start().await;
    let ada = Client::guest(&cluster.nodes[0], "Ada").await;
    let start = async |node| Table::between([ada.again(node).await, Client::guest(node, "Bo").await], json!({})).await;
    let mut tables = join_all(cluster.nodes.iter().cycle().take(30).map(start)).await;
    join_all(tables.iter_mut().map(|it| it.seats[1].must(json!({"type": "resign", "room": it.room, "seq": it.seq}))))
        .await;
    assert_has(&cluster.nodes[1].api("leaderboard").await["players"][0], json!({"name": "Ada", "wins": 30}));

    let mut rivals = join_all(cluster.nodes.iter().cycle().take(12).map(|node| Client::guest(node, "Cy"))).await;
    let replies = join_all(rivals.iter_mut().map(|it| it.ask(json!({"type": "claim_name", "name": "Cy"})))).await;
    assert_eq!(replies.iter().filter(|reply| reply["code"] == "name_taken").count(), 11);
}
