//! Nodes, PostgreSQL and NATS that die, freeze, stop and lose things.

use std::time::{Duration, Instant};

use oxo_testbed::PASSWORD;
use serde_json::json;

use super::{fresh_state, game, play_on};
use crate::support::{Client, Cluster, FIRST_WINS, Server, Table, Thief, assert_has, eventually};

fn spent(state: &serde_json::Value, seat: usize) -> Duration {
    Duration::from_millis(600_000 - state["clocks"][seat].as_u64().unwrap())
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_killed_nodes_games_go_on_over_the_same_sockets_and_its_downtime_is_on_no_clock() {
    let mut cluster = Cluster::start().await;
    let mut table = game(&cluster.nodes[0], [&cluster.nodes[1], &cluster.nodes[2]]).await;
    let turn_began = Instant::now();
    table.play(&FIRST_WINS[..1]).await;
    cluster.nodes[0].program.kill().await;
    let thought = turn_began.elapsed();

    let state = fresh_state(&mut table.seats[1]).await;
    assert_has(&state, json!({"seq": table.seq, "you": [1], "turn": 1}));
    assert!(spent(&state, 1) < thought + Duration::from_secs(2), "{state}");
    play_on(&mut table, &FIRST_WINS[1..]).await;
    table.seats[1].until(json!({"type": "ended", "winner": 0})).await;
    assert_eq!(cluster.postgres.sql("SELECT epoch FROM rooms"), "2");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_dead_nodes_clocks_run_out_with_nobody_there_and_another_nodes_bot_makes_its_move() {
    let mut cluster = Cluster::start().await;
    let settings = json!({"clock": {"initial_ms": 4000}, "listed": true});
    let timed = Table::start(&cluster.nodes[0], settings).await;
    let mut ada = Client::guest(&cluster.nodes[0], "Ada").await;
    let create = json!({"type": "create", "size": 15, "k": 5, "opponent": "best", "first": "opponent"});
    let room = ada.must(create).await["room"].take();
    cluster.nodes[0].program.kill().await;
    let path = |room: &serde_json::Value| format!("rooms/{}", room.as_str().unwrap());
    cluster.nodes[1].api_until(&path(&timed.room), |state| state["reason"] == "timeout").await;
    ada.again(&cluster.nodes[2]).await.insist(json!({"type": "join", "room": room})).await;
    cluster.nodes[1].api_until(&path(&room), |state| state["turn"] == 0).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_frozen_node_that_thaws_writes_nothing_and_the_game_is_rated_once() {
    let cluster = Cluster::start().await;
    let mut table = game(&cluster.nodes[0], [&cluster.nodes[1], &cluster.nodes[2]]).await;
    table.play(&FIRST_WINS[..4]).await;
    let mut behind = table.seats[0].again(&cluster.nodes[0]).await;
    behind.enter("join", &table.room).await;
    cluster.nodes[0].program.signal("STOP").await;
    // It waits in the frozen node's socket, and would end the game the other way.
    behind.send(&json!({"type": "resign", "room": table.room, "seq": table.seq})).await;
    fresh_state(&mut table.seats[0]).await;
    play_on(&mut table, &FIRST_WINS[4..]).await;

    let stored = || {
        cluster.postgres.sql("SELECT (SELECT count(*) FROM ratings), string_agg(event, '' ORDER BY seq) FROM events")
    };
    let before = stored();
    assert!(before.starts_with("2|") && before.ends_with(r#"{"ended":{"winner":0,"why":"line"}}"#), "{before}");
    cluster.nodes[0].program.signal("CONT").await;
    assert_eq!(behind.close_code().await, Some(1012));
    let mut back = table.seats[0].again(&cluster.nodes[0]).await;
    assert_eq!(back.insist(json!({"type": "join", "room": table.room})).await["winner"], 0);
    assert_eq!(stored(), before);
    assert_eq!(cluster.postgres.sql("SELECT count(*) FROM nodes WHERE alive"), "3");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_stopped_node_gives_up_its_rooms_without_waiting_for_its_lease_or_a_deaf_socket() {
    let mut cluster = Cluster::start().await;
    let mut table = game(&cluster.nodes[0], [&cluster.nodes[1], &cluster.nodes[2]]).await;
    let _deaf = Client::guest(&cluster.nodes[0], "Cy").await;
    table.play(&FIRST_WINS[..2]).await;
    let began = Instant::now();
    cluster.nodes[0].program.signal("TERM").await;
    fresh_state(&mut table.seats[0]).await;
    assert!(began.elapsed() < Duration::from_secs(4), "a lease is 5 s");
    play_on(&mut table, &FIRST_WINS[2..]).await;
    assert!(cluster.nodes[0].program.finish().await.status.success());
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn play_goes_on_after_postgresql_and_then_nats_were_away_for_longer_than_a_lease() {
    let mut cluster = Cluster::start().await;
    let mut table = game(&cluster.nodes[0], [&cluster.nodes[1], &cluster.nodes[2]]).await;
    for (round, cells) in FIRST_WINS.chunks(2).take(2).enumerate() {
        let service = if round == 0 { &mut cluster.postgres } else { &mut cluster.nats };
        service.crash();
        let request = table.a_move(cells[0]);
        assert_eq!(table.seats[0].ask(request).await["code"], "unavailable");
        eventually("the node to say so", async || cluster.nodes[1].get("/readyz").await.0 == 503).await;
        tokio::time::sleep(Duration::from_secs(6)).await;
        service.revive();
        play_on(&mut table, cells).await;
    }
    play_on(&mut table, &FIRST_WINS[4..]).await;
    let state = table.state(0).await;
    assert!(state["winner"] == 0 && spent(&state, 0) < Duration::from_secs(6), "{state}");
    assert_eq!(cluster.postgres.sql("SELECT epoch FROM rooms"), "1");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn the_loss_of_a_games_last_message_ends_in_a_fresh_state() {
    let (cluster, thief) = (Cluster::with_flags(1, &[]).await, Thief::default());
    let robbed = thief.node(&cluster).await;
    let mut table = game(&cluster.nodes[0], [&cluster.nodes[0], &robbed]).await;
    table.play(&FIRST_WINS[..4]).await;
    table.seats[1].must(json!({"type": "mute", "room": table.room, "muted": true})).await;
    table.seats[1].inbox.clear();
    thief.steal("ended");
    table.play(&FIRST_WINS[4..]).await;
    assert_has(&table.seats[1].next_but_presence().await, json!({"type": "state", "status": "finished", "seq": 10}));
    assert!(thief.has_stolen());

    table.seats[1].insist(json!({"type": "offer", "room": table.room, "seq": 10, "what": "rematch"})).await;
    table.seats[0].until(json!({"type": "offered", "seq": 11})).await;
    table.seats[0].must(json!({"type": "chat", "room": table.room, "text": "unheard"})).await;
    table.seats[0].must(json!({"type": "accept", "room": table.room, "seq": 11, "what": "rematch"})).await;
    table.seats[1].inbox.clear();
    assert_has(&table.seats[1].next_but_presence().await, json!({"type": "started", "seq": 12}));
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_lost_reminder_and_a_lost_ban_are_made_up_for() {
    const SECRET: &str = "a secret of some length";
    let (cluster, thief) = (Cluster::with_flags(1, &["--admin-secret", SECRET]).await, Thief::default());
    let robbed = thief.node(&cluster).await;
    let mut table = Table::start(&cluster.nodes[0], json!({})).await;
    let mut bo = table.seats[1].again(&robbed).await;
    bo.must(json!({"type": "remind"})).await;
    thief.steal(r#"{"due""#);
    table.play(&FIRST_WINS[..1]).await;
    bo.until(json!({"type": "due", "room": table.room})).await;
    assert!(thief.has_stolen());

    thief.steal("changed");
    let ban = ["admin", "ban", &bo.tagged(), "--server", &cluster.nodes[0].address];
    let mut command = robbed.home.command(&ban);
    assert!(command.env("OXO_ADMIN_SECRET", SECRET).output().await.unwrap().status.success());
    assert_eq!(bo.close_code().await, Some(1008));
    assert!(thief.has_stolen());
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_node_that_is_cut_off_from_nats_alone_loses_its_rooms_to_the_others() {
    let (cluster, thief) = (Cluster::with_flags(2, &[]).await, Thief::default());
    let cut_off = thief.node(&cluster).await;
    let mut table = game(&cut_off, [&cluster.nodes[0], &cluster.nodes[1]]).await;
    let mut stranded = table.seats[0].again(&cut_off).await;
    thief.steal("");
    play_on(&mut table, &FIRST_WINS).await;
    assert_eq!(stranded.close_code().await, Some(1012));
    assert_eq!(cut_off.get("/readyz").await.0, 503);
    eventually("sockets to be refused", async || Client::with_headers(&cut_off, &[]).await.is_none()).await;
    thief.steal("nothing at all");
    eventually("sockets to be taken", async || Client::with_headers(&cut_off, &[]).await.is_some()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_node_that_is_cut_off_from_postgresql_alone_sends_its_sockets_away() {
    let cluster = Cluster::with_flags(1, &[]).await;
    cluster.postgres.sql(&format!("CREATE ROLE other LOGIN SUPERUSER PASSWORD '{PASSWORD}'"));
    let db = cluster.postgres.url().replace("oxo:", "other:");
    let cut_off = Server::launched(&["--db", &db, "--nats", &cluster.nats.url()]).await;
    let mut stranded = Client::guest(&cut_off, "Ada").await;
    cluster.postgres.sql("ALTER ROLE other NOLOGIN");
    cluster.postgres.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'other'");
    assert_eq!(stranded.close_code().await, Some(1012));
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_search_whose_match_was_lost_on_the_way_finds_the_same_game() {
    let (cluster, thief) = (Cluster::with_flags(1, &[]).await, Thief::default());
    let [mut ada, mut bo] =
        [Client::guest(&cluster.nodes[0], "Ada").await, Client::guest(&cluster.nodes[0], "Bo").await];
    ada.must(json!({"type": "unseek"})).await;
    let robbed = thief.node(&cluster).await;
    bo = bo.again(&robbed).await;
    bo.must(json!({"type": "seek"})).await;
    thief.steal("matched");
    ada.must(json!({"type": "seek"})).await;
    let room = ada.until(json!({"type": "matched"})).await["room"].take();
    bo.until(json!({"type": "matched", "room": room})).await;
    assert!(thief.has_stolen());
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_search_and_a_followed_tournament_outlive_the_node_that_kept_them() {
    let mut cluster = Cluster::start().await;
    let mut teacher = Client::guest(&cluster.nodes[0], "Teacher").await;
    teacher.must(json!({"type": "unseek"})).await;
    let id = teacher.must(json!({"type": "create_tournament"})).await["tournament"].take();
    let mut ada = Client::guest(&cluster.nodes[1], "Ada").await;
    ada.must(json!({"type": "seek"})).await;
    ada.must(json!({"type": "tournament", "tournament": id, "follow": true})).await;
    cluster.nodes[2].api_until("lobby", |lobby| lobby["seeking"] == 1).await;
    cluster.nodes[0].program.kill().await;

    let mut bo = Client::guest(&cluster.nodes[2], "Bo").await;
    bo.insist(json!({"type": "seek"})).await;
    let room = bo.until(json!({"type": "matched"})).await["room"].take();
    ada.until(json!({"type": "matched", "room": room})).await;
    bo.insist(json!({"type": "enter_tournament", "tournament": id})).await;
    while !ada.until(json!({"type": "tournament"})).await.to_string().contains("\"Bo\"") {}
}
