//! Failover and recovery when a node, PostgreSQL or NATS crashes, freezes, stops or loses messages.

use std::time::{Duration, Instant};

use oxo_testbed::PASSWORD;
use serde_json::json;

use super::{game_across_nodes, play_with_retries, pushed_state};
use crate::support::{Client, Cluster, FIRST_WINS, Game, LossyProxy, Server, Signal, assert_has, eventually};

/// How much of its ten-minute clock `seat` has used.
fn time_used(state: &serde_json::Value, seat: usize) -> Duration {
    Duration::from_millis(600_000 - state["clocks"][seat].as_u64().unwrap())
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_killed_nodes_games_continue_on_the_same_sockets_and_no_clock_is_charged_for_the_failover() {
    let mut cluster = Cluster::start().await;
    let mut game = game_across_nodes(&cluster.nodes[0], [&cluster.nodes[1], &cluster.nodes[2]]).await;
    let turn_began = Instant::now();
    game.play(&FIRST_WINS[..1]).await;
    cluster.nodes[0].process.kill().await;
    let thought = turn_began.elapsed();

    let state = pushed_state(&mut game.seats[1]).await;
    assert_has(&state, json!({"seq": game.seq, "you": [1], "turn": 1}));
    assert!(time_used(&state, 1) < thought + Duration::from_secs(2), "{state}");
    play_with_retries(&mut game, &FIRST_WINS[1..]).await;
    game.seats[1].wait_for(json!({"type": "ended", "winner": 0})).await;
    assert_eq!(cluster.postgres.sql("SELECT epoch FROM rooms"), "2");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_dead_nodes_clocks_run_out_with_nobody_there_and_another_nodes_bot_makes_its_move() {
    let mut cluster = Cluster::with_flags(3, &["--rate-limits", "off", "--limit", "reconnect-wait=1s"]).await;
    let settings = json!({"clock": {"initial_ms": 4000}, "listed": true});
    let timed = Game::start(&cluster.nodes[0], settings).await;
    let mut ada = Client::guest(&cluster.nodes[0], "Ada").await;
    let create = json!({"type": "create", "size": 15, "k": 5, "opponent": "best", "first": "opponent"});
    let room = ada.request_ok(create).await["room"].take();
    cluster.nodes[0].process.kill().await;
    let path = |room: &serde_json::Value| format!("rooms/{}", room.as_str().unwrap());
    cluster.nodes[1].api_until(&path(&timed.room), |state| state["reason"] == "timeout").await;
    ada.new_socket(&cluster.nodes[2]).await.request_with_retry(json!({"type": "join", "room": room})).await;
    cluster.nodes[1].api_until(&path(&room), |state| state["turn"] == 0).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_node_that_resumes_after_losing_its_lease_writes_nothing_and_the_game_is_rated_once() {
    let cluster = Cluster::start().await;
    let mut game = game_across_nodes(&cluster.nodes[0], [&cluster.nodes[1], &cluster.nodes[2]]).await;
    game.play(&FIRST_WINS[..4]).await;
    let mut on_frozen_node = game.seats[0].new_socket(&cluster.nodes[0]).await;
    on_frozen_node.join(&game.room).await;
    cluster.nodes[0].process.suspend().await;
    // This waits in the frozen node's receive buffer. If it were ever applied, the other player would win.
    on_frozen_node.send(&json!({"type": "resign", "room": game.room, "seq": game.seq})).await;
    pushed_state(&mut game.seats[0]).await;
    play_with_retries(&mut game, &FIRST_WINS[4..]).await;

    let stored = || {
        cluster.postgres.sql("SELECT (SELECT count(*) FROM ratings), string_agg(event, '' ORDER BY seq) FROM events")
    };
    let before = stored();
    assert!(before.starts_with("2|") && before.ends_with(r#"{"ended":{"winner":0,"why":"line"}}"#), "{before}");
    cluster.nodes[0].process.signal(Signal::CONT);
    assert_eq!(on_frozen_node.close_code().await, Some(1012));
    let mut back = game.seats[0].new_socket(&cluster.nodes[0]).await;
    assert_eq!(back.request_with_retry(json!({"type": "join", "room": game.room})).await["winner"], 0);
    assert_eq!(stored(), before);
    assert_eq!(cluster.postgres.sql("SELECT count(*) FROM nodes WHERE alive"), "3");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_move_that_waits_in_the_players_own_frozen_node_does_not_lose_on_time() {
    let cluster = Cluster::start().await;
    let seats = [Client::guest(&cluster.nodes[0], "Ada").await, Client::guest(&cluster.nodes[1], "Bo").await];
    let mut game = Game::between(seats, json!({"first": "opponent", "clock": {"initial_ms": 3000}})).await;
    let request = game.move_request((0, 0));
    cluster.nodes[1].process.suspend().await;
    game.seats[1].send(&request).await;
    // The length of the freeze is the subject: it is longer than the clock, and shorter than a lease.
    tokio::time::sleep(Duration::from_millis(3500)).await;
    cluster.nodes[1].process.signal(Signal::CONT);
    game.seats[1].request_with_retry(request).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_stopping_node_hands_over_its_rooms_without_waiting_for_its_lease_or_an_unresponsive_socket() {
    let mut cluster = Cluster::start().await;
    let mut game = game_across_nodes(&cluster.nodes[0], [&cluster.nodes[1], &cluster.nodes[2]]).await;
    let _never_reads = Client::guest(&cluster.nodes[0], "Cy").await;
    game.play(&FIRST_WINS[..2]).await;
    let began = Instant::now();
    cluster.nodes[0].process.signal(Signal::TERM);
    pushed_state(&mut game.seats[0]).await;
    assert!(began.elapsed() < Duration::from_secs(4), "a lease is 5 s");
    play_with_retries(&mut game, &FIRST_WINS[2..]).await;
    assert!(cluster.nodes[0].process.finish().await.status.success());
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn play_continues_after_postgresql_and_then_nats_were_down_for_longer_than_a_lease() {
    let mut cluster = Cluster::start().await;
    let mut game = game_across_nodes(&cluster.nodes[0], [&cluster.nodes[1], &cluster.nodes[2]]).await;
    for (round, cells) in FIRST_WINS.chunks(2).take(2).enumerate() {
        let service = if round == 0 { &mut cluster.postgres } else { &mut cluster.nats };
        service.crash();
        let request = game.move_request(cells[0]);
        assert_eq!(game.seats[0].request(request).await["code"], "unavailable");
        eventually("the node to say so", async || cluster.nodes[1].get("/readyz").await.0 == 503).await;
        // The length of the outage is the subject: a lease is 5 s.
        tokio::time::sleep(Duration::from_secs(6)).await;
        service.revive();
        play_with_retries(&mut game, cells).await;
    }
    play_with_retries(&mut game, &FIRST_WINS[4..]).await;
    let state = game.state(0).await;
    assert!(state["winner"] == 0 && time_used(&state, 0) < Duration::from_secs(6), "{state}");
    assert_eq!(cluster.postgres.sql("SELECT epoch FROM rooms"), "1");
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_socket_gets_a_fresh_state_when_a_games_last_message_is_lost() {
    let (cluster, proxy) = (Cluster::with_flags(1, &[]).await, LossyProxy::default());
    let lossy_node = proxy.start_node(&cluster).await;
    let mut game = game_across_nodes(&cluster.nodes[0], [&cluster.nodes[0], &lossy_node]).await;
    game.play(&FIRST_WINS[..4]).await;
    game.seats[1].request_ok(json!({"type": "mute", "room": game.room, "muted": true})).await;
    game.seats[1].inbox.clear();
    proxy.drop_next("ended");
    game.play(&FIRST_WINS[4..]).await;
    assert_has(&game.seats[1].next_except_presence().await, json!({"type": "state", "status": "finished", "seq": 10}));
    assert!(proxy.has_dropped());

    game.seats[1].request_with_retry(json!({"type": "offer", "room": game.room, "seq": 10, "what": "rematch"})).await;
    game.seats[0].wait_for(json!({"type": "offered", "seq": 11})).await;
    game.seats[0].request_ok(json!({"type": "chat", "room": game.room, "text": "unheard"})).await;
    game.seats[0].request_ok(json!({"type": "accept", "room": game.room, "seq": 11, "what": "rematch"})).await;
    game.seats[1].inbox.clear();
    assert_has(&game.seats[1].next_except_presence().await, json!({"type": "started", "seq": 12}));
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_reminder_and_a_ban_take_effect_even_if_their_messages_are_lost() {
    const SECRET: &str = "a secret of some length";
    let (cluster, proxy) = (Cluster::with_flags(1, &["--admin-secret", SECRET]).await, LossyProxy::default());
    let lossy_node = proxy.start_node(&cluster).await;
    let mut game = Game::start(&cluster.nodes[0], json!({})).await;
    let mut bo = game.seats[1].new_socket(&lossy_node).await;
    bo.request_ok(json!({"type": "remind"})).await;
    proxy.drop_next(r#"{"due""#);
    game.play(&FIRST_WINS[..1]).await;
    bo.wait_for(json!({"type": "due", "room": game.room})).await;
    assert!(proxy.has_dropped());

    proxy.drop_next("changed");
    let ban = ["admin", "ban", &bo.tagged_name(), "--server", &cluster.nodes[0].address];
    let mut command = lossy_node.home.command(&ban);
    assert!(command.env("OXO_ADMIN_SECRET", SECRET).output().await.unwrap().status.success());
    assert_eq!(bo.close_code().await, Some(1008));
    assert!(proxy.has_dropped());
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_node_that_is_cut_off_from_nats_alone_loses_its_rooms_to_the_others() {
    let (cluster, proxy) = (Cluster::with_flags(2, &[]).await, LossyProxy::default());
    let cut_off = proxy.start_node(&cluster).await;
    let mut game = game_across_nodes(&cut_off, [&cluster.nodes[0], &cluster.nodes[1]]).await;
    let mut stranded = game.seats[0].new_socket(&cut_off).await;
    proxy.drop_all();
    play_with_retries(&mut game, &FIRST_WINS).await;
    assert_eq!(stranded.close_code().await, Some(1012));
    assert_eq!(cut_off.get("/readyz").await.0, 503);
    eventually("sockets to be refused", async || Client::with_headers(&cut_off, &[]).await.is_none()).await;
    proxy.drop_nothing();
    eventually("sockets to be taken", async || Client::with_headers(&cut_off, &[]).await.is_some()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_node_that_is_cut_off_from_postgresql_alone_closes_its_sockets() {
    let cluster = Cluster::with_flags(1, &[]).await;
    cluster.postgres.sql(&format!("CREATE ROLE other LOGIN SUPERUSER PASSWORD '{PASSWORD}'"));
    let db = cluster.postgres.url().replace("oxo:", "other:");
    let cut_off = Server::launch(&["--db", &db, "--nats", &cluster.nats.url()]).await;
    let mut stranded = Client::guest(&cut_off, "Ada").await;
    cluster.postgres.sql("ALTER ROLE other NOLOGIN");
    cluster.postgres.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'other'");
    assert_eq!(stranded.close_code().await, Some(1012));
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_quick_match_whose_notice_is_lost_still_finds_the_same_game() {
    let (cluster, proxy) = (Cluster::with_flags(1, &[]).await, LossyProxy::default());
    let [mut ada, mut bo] =
        [Client::guest(&cluster.nodes[0], "Ada").await, Client::guest(&cluster.nodes[0], "Bo").await];
    ada.request_ok(json!({"type": "unseek"})).await;
    let lossy_node = proxy.start_node(&cluster).await;
    bo = bo.new_socket(&lossy_node).await;
    bo.request_ok(json!({"type": "seek"})).await;
    proxy.drop_next("matched");
    ada.request_ok(json!({"type": "seek"})).await;
    let room = ada.wait_for(json!({"type": "matched"})).await["room"].take();
    bo.wait_for(json!({"type": "matched", "room": room})).await;
    assert!(proxy.has_dropped());
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nats-server"]
async fn a_quick_match_request_and_a_tournament_subscription_survive_their_owning_node() {
    let mut cluster = Cluster::start().await;
    let mut teacher = Client::guest(&cluster.nodes[0], "Teacher").await;
    teacher.request_ok(json!({"type": "unseek"})).await;
    let id = teacher.request_ok(json!({"type": "create_tournament"})).await["tournament"].take();
    let mut ada = Client::guest(&cluster.nodes[1], "Ada").await;
    ada.request_ok(json!({"type": "seek"})).await;
    ada.request_ok(json!({"type": "tournament", "tournament": id, "follow": true})).await;
    cluster.nodes[2].api_until("lobby", |lobby| lobby["seeking"] == 1).await;
    cluster.nodes[0].process.kill().await;

    let mut bo = Client::guest(&cluster.nodes[2], "Bo").await;
    bo.request_with_retry(json!({"type": "seek"})).await;
    let room = bo.wait_for(json!({"type": "matched"})).await["room"].take();
    ada.wait_for(json!({"type": "matched", "room": room})).await;
    bo.request_with_retry(json!({"type": "enter_tournament", "tournament": id})).await;
    while !ada.wait_for(json!({"type": "tournament"})).await.to_string().contains("\"Bo\"") {}
}
