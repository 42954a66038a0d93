//! What a chat app finds at the link to a game or a puzzle.

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::variants::two_players;
use crate::support::{Game, Server};

fn meta<'a>(html: &'a str, property: &str) -> &'a str {
    html.split_once(&format!(r#""og:{property}" content=""#)).unwrap().1.split_once('"').unwrap().0
}

/// Fetches the picture that the page at `path` names.
async fn picture(server: &Server, path: &str) -> Vec<u8> {
    let html = server.get(path).await.1;
    let path = meta(&html, "image").strip_prefix(&format!("http://{}", server.address)).unwrap();
    let (mut stream, mut response) = (tokio::net::TcpStream::connect(&server.address).await.unwrap(), Vec::new());
    stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).await.unwrap();
    stream.read_to_end(&mut response).await.unwrap();
    response.split_off(response.windows(4).position(|it| it == b"\x89PNG").expect("it is a PNG"))
}

#[tokio::test]
async fn a_games_link_has_its_rules_and_its_present_board_and_no_name() {
    let server = Server::start().await;
    for settings in [
        json!({}),
        json!({"variant": "renju"}),
        json!({"variant": "ultimate"}),
        json!({"variant": "gravity", "rows": 3}),
    ] {
        let mut game = Game::between(two_players(&server).await, settings).await;
        let link = format!("/r/{}", game.room.as_str().unwrap());
        let empty = picture(&server, &link).await;
        game.play(&[(2, 1)]).await;
        assert_ne!(picture(&server, &link).await, empty);
        let html = server.get(&link).await.1;
        assert!(meta(&html, "title").ends_with(" · oxo") && !html.contains("Ada"));
    }
    assert_eq!(server.get("/w/zzzzzzzz/board.png").await.0, 404);
}

#[tokio::test]
async fn a_puzzles_link_has_its_task_and_its_board_at_the_address_that_a_proxy_shows() {
    let server = Server::start().await;
    assert!(!picture(&server, "/puzzles/daily").await.is_empty());
    let behind = async |prefix| {
        server
            .get_with("/puzzles/daily", &format!("X-Forwarded-Proto: https\r\nX-Forwarded-Prefix: {prefix}\r\n"))
            .await
            .1
    };
    let html = behind("/games/").await;
    assert!(meta(&html, "title").starts_with("Win in "));
    assert!(meta(&html, "image").starts_with(&format!("https://{}/games/puzzles/", server.address)));
    assert!(meta(&behind("/\"><script>").await, "image").starts_with("../puzzles/"));
    assert_eq!([server.get("/puzzles/nosuch").await.0, server.get("/puzzles/nosuch/board.png").await.0], [404, 404]);
}

#[tokio::test]
async fn pictures_are_no_way_to_guess_private_rooms() {
    let server = Server::with_flags(&["--limit", "wrong-links-per-address=1/1h"]).await;
    let room = Game::start(&server, json!({})).await.room;
    assert_eq!(server.get("/w/zzzzzzzz/board.png").await.0, 404);
    assert_eq!(server.get(&format!("/w/{}/board.png", room.as_str().unwrap())).await.0, 429);
}
