//! Game clocks, pauses, and claiming a win against a player who has disconnected.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Game, Server, assert_has};

fn clock(initial_ms: u64) -> Value {
    json!({"clock": {"initial_ms": initial_ms, "increment_ms": 0}})
}

#[tokio::test]
async fn the_server_ends_a_game_when_a_clock_runs_out() {
    let server = Server::start().await;
    let mut game = Game::start(&server, clock(300)).await;
    game.seats[1].wait_for(json!({"type": "ended", "winner": 1, "reason": "timeout", "clocks": [0, 300]})).await;
}

#[tokio::test]
async fn a_restart_neither_charges_a_clock_for_downtime_nor_refunds_thinking_time() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, clock(600_000)).await;
    let left = async |game: &mut Game| game.state(0).await["clocks"][0].as_i64().unwrap();
    // The sleeps are the subject of this test: two seconds of thinking, then two of downtime.
    tokio::time::sleep(Duration::from_secs(2)).await;
    let began = Instant::now();
    let before = left(&mut game).await;
    server.process.kill().await;
    tokio::time::sleep(Duration::from_secs(2)).await;
    server.restart().await;
    game.reconnect(&server).await;
    let after = left(&mut game).await;
    let time_up = began.elapsed().as_millis() as i64 - 2000;
    assert!((before - time_up - 5..599_500).contains(&after), "{before} before, {after} after, {time_up} ms up");
    game.play(&[(0, 0)]).await;
}

#[tokio::test]
async fn a_clock_runs_out_in_a_room_that_nobody_has_entered_since_the_restart() {
    let mut server = Server::with_flags(&["--limit", "reconnect-wait=1s"]).await;
    let game = Game::start(&server, clock(1500)).await;
    server.kill_and_restart().await;
    server.api_until(&format!("rooms/{}", game.room.as_str().unwrap()), |state| state["reason"] == "timeout").await;
}

#[tokio::test]
async fn a_win_can_be_claimed_against_a_disconnected_player_after_the_announced_wait() {
    let server = Server::with_flags(&["--claim-after", "1"]).await;
    let mut game = Game::start(&server, json!({})).await;
    assert_has(&game.command(1, "claim", "").await, json!({"code": "not_allowed"}));
    game.seats[0].socket.close(None).await.unwrap();
    let presence = game.seats[1].wait_for(json!({"type": "presence", "connected": [1]})).await;
    let wait = presence["claim_in_ms"].as_u64().unwrap();
    assert!((900..=1000).contains(&wait), "{presence}");
    tokio::time::sleep(Duration::from_millis(wait + 1)).await;
    assert_has(&game.command(1, "claim", "").await, json!({"type": "ok"}));
    assert_has(&game.state(1).await, json!({"winner": 1, "reason": "abandoned"}));
}

#[tokio::test]
async fn an_open_offer_and_a_pause_survive_a_restart() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, clock(600_000)).await;
    game.command(0, "offer", "pause").await;
    server.kill_and_restart().await;
    game.reconnect(&server).await;
    assert_has(&game.state(1).await, json!({"offers": [{"seat": 0, "what": "pause", "awaiting": [1]}]}));
    game.command(1, "accept", "pause").await;
    server.kill_and_restart().await;
    game.reconnect(&server).await;
    assert_has(&game.state(1).await, json!({"status": "paused", "turn": 0}));
    assert_has(&game.command(1, "resume", "").await, json!({"type": "ok", "seq": 7}));
}
