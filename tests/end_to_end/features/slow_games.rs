//! Games with days for each move.

use serde_json::json;

use crate::support::{Client, Game, Server, pluck};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

#[tokio::test]
async fn the_list_of_active_games_says_how_long_the_player_to_move_has() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({"clock": {"initial_ms": 3 * DAY_MS, "per_move": true}})).await;
    game.play(&[(1, 1)]).await;
    let listed = game.seats[1].request_ok(json!({"type": "games", "filter": "active"})).await;
    assert!((3 * DAY_MS - 60_000..=3 * DAY_MS + 1000).contains(&listed["games"][0]["time_left_ms"].as_u64().unwrap()));
}

#[tokio::test]
async fn the_open_seat_of_a_slow_game_stays_in_the_lobby_when_its_host_has_gone() {
    let server = Server::with_flags(&["--claim-after", "0"]).await;
    for initial_ms in [DAY_MS, 60_000] {
        let create = json!({"type": "create", "listed": true, "clock": {"initial_ms": initial_ms, "per_move": true}});
        Client::guest(&server, "Ada").await.request_ok(create).await;
    }
    let lobby = server.api_until("lobby", |lobby| lobby["open"]["games"].as_array().unwrap().len() < 2).await;
    assert_eq!(pluck(&json!(pluck(&lobby["open"]["games"], "clock")), "initial_ms"), [DAY_MS]);
}
