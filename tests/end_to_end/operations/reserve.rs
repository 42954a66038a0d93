//! When a limit on connections is reached, players with a game under way, health checks and the operator still get in.

use serde_json::json;
use tokio::net::TcpStream;

use crate::support::{Client, FIRST_WINS, Game, Server};

const SECRET: &str = "correct horse battery";

/// Starts a server with a game under way, and fills it with guests up to `limit`. Returns the guests too.
async fn full_server(limit: &'static str) -> (Server, Game, Vec<Client>) {
    let server = Server::with_flags(&["--admin-secret", SECRET, "--limit", limit]).await;
    server.wait_for_sockets(0).await;
    let mut crowd = Vec::new();
    for _ in 0..5 {
        crowd.push(Client::admitted(&server).await.hello(json!({"type": "hello", "v": 1, "name": "Crowd"})).await);
    }
    let game = Game::between([crowd.remove(0), crowd.remove(0)], json!({})).await;
    (server, game, crowd)
}

#[tokio::test]
async fn a_player_with_a_game_and_the_operator_get_in_and_nobody_else_does() {
    for limit in ["sockets-per-address=5", "connections-per-address=5", "connections=5", "dials-per-address=17/1h"] {
        let (server, mut game, crowd) = full_server(limit).await;
        let without_a_game = json!({"type": "hello", "v": 1, "token": crowd[0].welcome["token"]});
        for first_request in [json!({"type": "hello", "v": 1, "name": "Late"}), without_a_game] {
            let mut stranger = Client::open(&server).await;
            stranger.send(&first_request).await;
            assert_eq!(stranger.close_code().await, Some(1013), "{limit}");
        }
        let admin = ["admin", "--server", &server.address, "--admin-secret", SECRET, "chat", "off"];
        assert!(server.home.start(&admin).finish().await.status.success(), "{limit}");

        // The old sockets stay open, as they do when a phone changes its network.
        let new = [game.seats[0].new_socket(&server).await, game.seats[1].new_socket(&server).await];
        let old = std::mem::replace(&mut game.seats, new);
        let _second = old[0].new_socket(&server).await;
        let third = json!({"type": "hello", "v": 1, "token": old[0].welcome["token"]});
        assert_eq!(Client::open(&server).await.try_request(third).await, None, "{limit}");
        game.play(&FIRST_WINS).await;
    }
}

#[tokio::test]
async fn health_checks_and_a_games_page_are_served_through_a_flood_of_idle_connections_and_lists_are_not() {
    let (server, game, _crowd) = full_server("connections=5").await;
    let mut flood = Vec::new();
    for _ in 0..400 {
        flood.push(TcpStream::connect(&server.address).await.unwrap());
    }
    let mut statuses = Vec::new();
    for path in ["/healthz", "/readyz", "/metrics", &format!("/r/{}", game.room.as_str().unwrap()), "/api/lobby"] {
        statuses.push(server.get(path).await.0);
    }
    assert_eq!(statuses, [200, 200, 200, 200, 503]);
}
