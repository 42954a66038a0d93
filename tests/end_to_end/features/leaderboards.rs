//! What counts for the leaderboard by wins, and how it ranks.

use serde_json::{Value, json};

use crate::support::{Client, Game, Server, assert_has, pluck};

async fn pair(server: &Server, names: [&str; 2]) -> [Client; 2] {
    [Client::guest(server, names[0]).await, Client::guest(server, names[1]).await]
}

async fn column(server: &Server, field: &str) -> Vec<Value> {
    pluck(&server.api("leaderboard").await["players"], field)
}

#[tokio::test]
async fn a_resignation_before_both_have_moved_gives_no_win() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.command(0, "resign", "").await;
    assert_has(&game.seats[1].request_ok(json!({"type": "profile"})).await, json!({"wins": 0}));
    assert_eq!(column(&server, "wins").await, [0]);
}

#[tokio::test]
async fn one_opponent_adds_at_most_twenty_wins_and_the_profile_accounts_for_the_rest() {
    let server = Server::start().await;
    let mut seats = pair(&server, ["Ada", "Bo"]).await;
    for _ in 0..22 {
        seats = Game::won_by_first(seats, json!({})).await;
    }
    assert_eq!(column(&server, "wins").await, [20, 0]);
    let profile = seats[0].request_ok(json!({"type": "profile"})).await;
    assert_eq!([&profile["wins"], &profile["unranked"]["wins"], &profile["rivals"][0]["wins"]], [20, 2, 22]);
}

#[tokio::test]
async fn equal_records_share_a_rank_also_across_pages() {
    let server = Server::start().await;
    for _ in 0..2 {
        Game::won_by_first(pair(&server, ["Ada", "Bo"]).await, json!({})).await;
    }
    assert_eq!(column(&server, "rank").await, [1, 1, 3, 3]);
    let first = server.api("leaderboard?limit=1").await;
    let rest = server.api(&format!("leaderboard?cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(pluck(&rest["players"], "rank"), [1, 3, 3]);
}

#[tokio::test]
async fn a_player_whom_the_operator_strikes_plays_on_but_is_on_no_board() {
    const SECRET: &str = "correct horse battery";
    let server = Server::with_flags(&["--admin-secret", SECRET]).await;
    let seats = Game::won_by_first(pair(&server, ["Ada", "Bo"]).await, json!({})).await;
    let ada = seats[0].tagged_name();
    let admin = async |order| {
        let arguments = ["admin", "--server", &server.address, "--admin-secret", SECRET, order, &ada];
        assert!(server.home.start(&arguments).finish().await.status.success());
    };
    admin("strike").await;
    Game::won_by_first(seats, crate::support::rated_settings()).await;
    assert_eq!(column(&server, "name").await, ["Bo"]);
    assert_eq!(pluck(&server.api("leaderboard?preset=classic").await["players"], "name"), ["Bo"]);
    admin("unstrike").await;
    assert_eq!(column(&server, "wins").await, [2, 0]);
}

#[tokio::test]
async fn a_win_by_play_counts_although_a_third_player_resigned_without_moving() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({"size": 4, "k": 3, "players": 3})).await;
    let mut third = Client::guest(&server, "Cy").await;
    let seq = third.join(&game.room).await["seq"].take();
    game.seq = third.request_ok(json!({"type": "resign", "room": game.room, "seq": seq})).await["seq"].take();
    game.play(&crate::support::FIRST_WINS).await;
    assert_eq!(column(&server, "wins").await, [1, 0, 0]);
}
