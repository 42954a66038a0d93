//! Injected faults: a full disk, a locked or failing database, corrupt rows, and running out of connections.

use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, getrlimit, prlimit};
use serde_json::json;
use tokio::net::TcpStream;

use crate::support::{Client, FIRST_WINS, Game, Server, Signal, assert_has, eventually, pluck};

/// Sets a soft resource limit of the running server. `None` lifts it again.
fn set_resource_limit(server: &Server, resource: Resource, to: Option<u64>) {
    let maximum = getrlimit(resource).maximum;
    prlimit(Some(server.process.pid()), resource, Rlimit { current: to.or(maximum), maximum }).unwrap();
}

#[tokio::test]
async fn a_full_disk_gives_unavailable_fails_readyz_and_stops_the_clocks_until_there_is_space() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, json!({"clock": {"initial_ms": 600_000}})).await;
    game.play(&FIRST_WINS[..2]).await;
    set_resource_limit(&server, Resource::Fsize, Some(1));
    let (refused, room) = (game.move_request(FIRST_WINS[2]), format!("rooms/{}", game.room.as_str().unwrap()));
    assert_eq!(game.seats[0].request(refused.clone()).await["code"], "unavailable");
    assert_eq!(
        Client::open(&server).await.request(json!({"type": "hello", "v": 1, "name": "Cy"})).await["code"],
        "unavailable"
    );
    assert_eq!(
        (server.get("/readyz").await.0, server.get("/healthz").await.0, server.metric("oxo_ready").await),
        (503, 200, 0)
    );

    let (before, commits) = (server.api(&room).await, server.metric("oxo_commit_duration_seconds_count").await);
    eventually("two more tries", async || server.metric("oxo_commit_duration_seconds_count").await >= commits + 2)
        .await;
    assert_eq!((server.api(&room).await, pluck(&before["moves"], "row").len()), (before.clone(), 2));

    set_resource_limit(&server, Resource::Fsize, None);
    eventually("readiness", async || server.get("/readyz").await.0 == 200).await;
    game.play(&FIRST_WINS[2..]).await;
    server.kill_and_restart().await;
    assert_has(&server.api(&room).await, json!({"winner": 0, "seq": 10}));
}

#[tokio::test]
async fn sigterm_ends_the_server_in_time_though_its_store_is_locked_and_a_client_never_reads() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    let db = rusqlite::Connection::open(server.database()).unwrap();
    db.execute_batch("BEGIN IMMEDIATE").unwrap();
    let request = game.move_request((0, 0));
    for _ in 0..30 {
        game.seats[0].send(&request).await;
    }
    assert_eq!(game.seats[0].wait_for(json!({"type": "error"})).await["code"], "unavailable");
    let began = Instant::now();
    server.process.signal(Signal::TERM);
    assert_eq!(game.seats[1].close_code().await, Some(1012));
    assert!(TcpStream::connect(&server.address).await.is_err());
    assert!(server.process.finish().await.status.success() && began.elapsed() < Duration::from_secs(5));
}

#[tokio::test]
async fn a_failing_write_in_one_room_does_not_fail_another_rooms_commit() {
    let server = Server::start().await;
    let (mut failing, mut game) =
        (Game::start(&server, json!({})).await, Game::start(&server, json!({"size": 20})).await);
    let trigger = format!(
        "CREATE TRIGGER fail_writes BEFORE INSERT ON events WHEN new.room = '{}'
         BEGIN SELECT RAISE(FAIL, 'on purpose'); END",
        failing.room.as_str().unwrap()
    );
    rusqlite::Connection::open(server.database()).unwrap().execute_batch(&trigger).unwrap();
    let request = failing.move_request((0, 0));
    for cell in Game::long_game_moves().take(60) {
        let (refusal, ()) = tokio::join!(failing.seats[0].request(request.clone()), async { game.play(&[cell]).await });
        assert_eq!(refusal["code"], "unavailable");
    }
    assert_eq!(server.get("/readyz").await.0, 200);
}

#[tokio::test]
async fn a_corrupt_event_log_affects_only_its_room_and_oxo_check_names_it() {
    let mut server = Server::start().await;
    let mut games = Vec::new();
    for _ in 0..5 {
        games.push(Game::start(&server, json!({"listed": true, "clock": {"initial_ms": 600_000}})).await);
        games.last_mut().unwrap().play(&FIRST_WINS[..2]).await;
    }
    server.process.kill().await;
    let db = rusqlite::Connection::open(server.database()).unwrap();
    for (game, damage) in games.iter().zip([
        "UPDATE events SET event = '{' WHERE room = ? AND seq = 5",
        "DELETE FROM events WHERE room = ? AND seq = 5",
        r#"UPDATE events SET event = replace(event, '"row":1', '"row":0') WHERE room = ? AND seq = 6"#,
        "UPDATE games SET listing = '' WHERE room = ?",
    ]) {
        assert_eq!(db.execute(damage, [game.room.as_str().unwrap()]), Ok(1));
    }
    server.restart().await;
    let mut intact = games.pop().unwrap();
    for game in &games[..3] {
        assert_eq!(
            game.seats[0].new_socket(&server).await.request(json!({"type": "join", "room": game.room})).await["code"],
            "damaged"
        );
    }
    games[3].seats[0].new_socket(&server).await.join(&games[3].room).await;
    assert_eq!(pluck(&server.api("lobby").await["live"]["games"], "game").len(), 1);
    intact.reconnect(&server).await;
    intact.play(&FIRST_WINS[2..]).await;

    let check = server.home.start(&["check", "--db", "oxo.db"]).finish().await;
    assert!(games.iter().all(|game| check.stdout.contains(game.room.as_str().unwrap())), "{}", check.stdout);
    assert!(check.status.code() == Some(1) && check.stdout.contains("sound games: 1,"));
}

#[tokio::test]
async fn a_damaged_game_hides_no_older_one_from_a_list_or_an_export() {
    let server = Server::start().await;
    let mut seats = [Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await];
    for _ in 0..3 {
        seats = Game::won_by_first(seats, json!({})).await;
    }
    server.execute("UPDATE games SET listing = '' WHERE id = 3");
    server.execute("DELETE FROM events WHERE seq = 5 AND room = (SELECT room FROM games WHERE id = 2)");
    let first = seats[0].request_ok(json!({"type": "games", "limit": 2})).await;
    let second =
        seats[0].request_ok(json!({"type": "games", "limit": 2, "cursor": first["next"].as_str().unwrap()})).await;
    assert_eq!([first, second].map(|page| pluck(&page["games"], "game").len()), [1, 1]);
    assert_eq!(pluck(&seats[0].request_ok(json!({"type": "export"})).await["records"], "room").len(), 1);
}

#[tokio::test]
async fn games_continue_at_the_connection_limit_and_out_of_file_descriptors_and_the_server_recovers() {
    let server = Server::with_flags(&["--limit", "connections=40"]).await;
    let mut game = Game::start(&server, json!({})).await;
    for descriptors in [None, Some(54)] {
        set_resource_limit(&server, Resource::Nofile, descriptors);
        let mut crowd = Vec::new();
        for _ in 0..60 {
            crowd.push(TcpStream::connect(&server.address).await.unwrap());
        }
        if descriptors.is_none() {
            let mut answer = [0; 12];
            tokio::io::AsyncReadExt::read_exact(crowd.last_mut().unwrap(), &mut answer).await.unwrap();
            assert_eq!(&answer, b"HTTP/1.1 503");
        }
        game.play(if descriptors.is_none() { &FIRST_WINS[..2] } else { &FIRST_WINS[2..] }).await;
        drop(crowd);
        eventually("a free place", async || Client::with_headers(&server, &[]).await.is_some()).await;
    }
}
