//! A store that fails, a process that runs out of things, and a log that is damaged.

use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, getrlimit, prlimit};
use serde_json::json;
use tokio::net::TcpStream;

use crate::support::{Client, FIRST_WINS, Server, Table, assert_has, column, eventually};

fn restrict(server: &Server, resource: Resource, to: Option<u64>) {
    let maximum = getrlimit(resource).maximum;
    prlimit(Some(server.program.pid()), resource, Rlimit { current: to.or(maximum), maximum }).unwrap();
}

#[tokio::test]
async fn a_full_disk_gives_unavailable_shows_in_readyz_stops_the_clocks_and_play_goes_on_when_it_clears() {
    let mut server = Server::start().await;
    let mut table = Table::start(&server, json!({"clock": {"initial_ms": 600_000}})).await;
    table.play(&FIRST_WINS[..2]).await;
    restrict(&server, Resource::Fsize, Some(1));
    let (refused, room) = (table.a_move(FIRST_WINS[2]), format!("rooms/{}", table.room.as_str().unwrap()));
    assert_eq!(table.seats[0].ask(refused.clone()).await["code"], "unavailable");
    assert_eq!(
        Client::open(&server).await.ask(json!({"type": "hello", "v": 1, "name": "Cy"})).await["code"],
        "unavailable"
    );
    assert_eq!(
        (server.get("/readyz").await.0, server.get("/healthz").await.0, server.metric("oxo_ready").await),
        (503, 200, 0)
    );

    let (before, commits) = (server.api(&room).await, server.metric("oxo_commit_duration_seconds_count").await);
    eventually("two more tries", async || server.metric("oxo_commit_duration_seconds_count").await >= commits + 2)
        .await;
    assert_eq!((server.api(&room).await, column(&before["moves"], "row").len()), (before.clone(), 2));

    restrict(&server, Resource::Fsize, None);
    eventually("readiness", async || server.get("/readyz").await.0 == 200).await;
    table.play(&FIRST_WINS[2..]).await;
    server.crash().await;
    assert_has(&server.api(&room).await, json!({"winner": 0, "seq": 10}));
}

#[tokio::test]
async fn sigterm_ends_the_server_in_time_though_its_store_is_locked_and_a_client_never_reads() {
    let mut server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    let db = rusqlite::Connection::open(server.database()).unwrap();
    db.execute_batch("BEGIN IMMEDIATE").unwrap();
    let request = table.a_move((0, 0));
    for _ in 0..30 {
        table.seats[0].send(&request).await;
    }
    assert_eq!(table.seats[0].until(json!({"type": "error"})).await["code"], "unavailable");
    let began = Instant::now();
    server.program.signal("TERM").await;
    assert_eq!(table.seats[1].close_code().await, Some(1012));
    assert!(TcpStream::connect(&server.address).await.is_err());
    assert!(server.program.finish().await.status.success() && began.elapsed() < Duration::from_secs(5));
}

#[tokio::test]
async fn one_rooms_failing_write_costs_no_other_room_its_commit() {
    let server = Server::start().await;
    let (mut cursed, mut table) =
        (Table::start(&server, json!({})).await, Table::start(&server, json!({"size": 20})).await);
    let trigger = format!(
        "CREATE TRIGGER curse BEFORE INSERT ON events WHEN new.room = '{}' BEGIN SELECT RAISE(FAIL, 'cursed'); END",
        cursed.room.as_str().unwrap()
    );
    rusqlite::Connection::open(server.database()).unwrap().execute_batch(&trigger).unwrap();
    let request = cursed.a_move((0, 0));
    for cell in Table::long_game().take(60) {
        let (refusal, ()) = tokio::join!(cursed.seats[0].ask(request.clone()), async { table.play(&[cell]).await });
        assert_eq!(refusal["code"], "unavailable");
    }
    assert_eq!(server.get("/readyz").await.0, 200);
}

#[tokio::test]
async fn an_unreadable_log_costs_one_room_and_the_check_names_it() {
    let mut server = Server::start().await;
    let mut tables = Vec::new();
    for _ in 0..5 {
        tables.push(Table::start(&server, json!({"listed": true, "clock": {"initial_ms": 600_000}})).await);
        tables.last_mut().unwrap().play(&FIRST_WINS[..2]).await;
    }
    server.program.kill().await;
    let db = rusqlite::Connection::open(server.database()).unwrap();
    for (table, damage) in tables.iter().zip([
        "UPDATE events SET event = '{' WHERE room = ? AND seq = 5",
        "DELETE FROM events WHERE room = ? AND seq = 5",
        r#"UPDATE events SET event = replace(event, '"row":1', '"row":0') WHERE room = ? AND seq = 6"#,
        "UPDATE games SET listing = '' WHERE room = ?",
    ]) {
        assert_eq!(db.execute(damage, [table.room.as_str().unwrap()]), Ok(1));
    }
    server.revive().await;
    let mut sound = tables.pop().unwrap();
    for table in &tables[..3] {
        assert_eq!(
            table.seats[0].again(&server).await.ask(json!({"type": "join", "room": table.room})).await["code"],
            "damaged"
        );
    }
    tables[3].seats[0].again(&server).await.enter("join", &tables[3].room).await;
    assert_eq!(column(&server.api("lobby").await["live"]["games"], "game").len(), 1);
    sound.reconnect(&server).await;
    sound.play(&FIRST_WINS[2..]).await;

    let check = server.home.start(&["check", "--db", "oxo.db"]).finish().await;
    assert!(tables.iter().all(|table| check.stdout.contains(table.room.as_str().unwrap())), "{}", check.stdout);
    assert!(check.status.code() == Some(1) && check.stdout.contains("sound games: 1,"));
}

#[tokio::test]
async fn a_damaged_game_hides_no_older_one_from_a_list_or_an_export() {
    let server = Server::start().await;
    let mut seats = [Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await];
    for _ in 0..3 {
        seats = Table::won_by_first(seats, json!({})).await;
    }
    server.execute("UPDATE games SET listing = '' WHERE id = 3");
    server.execute("DELETE FROM events WHERE seq = 5 AND room = (SELECT room FROM games WHERE id = 2)");
    let first = seats[0].must(json!({"type": "games", "limit": 2})).await;
    let second = seats[0].must(json!({"type": "games", "limit": 2, "cursor": first["next"].as_str().unwrap()})).await;
    assert_eq!([first, second].map(|page| column(&page["games"], "game").len()), [1, 1]);
    assert_eq!(column(&seats[0].must(json!({"type": "export"})).await["records"], "room").len(), 1);
}

#[tokio::test]
async fn past_the_cap_and_out_of_descriptors_games_go_on_and_newcomers_get_in_once_there_is_room() {
    let server = Server::with_flags(&["--limit", "connections=40"]).await;
    let mut table = Table::start(&server, json!({})).await;
    for descriptors in [None, Some(40)] {
        restrict(&server, Resource::Nofile, descriptors);
        let mut crowd = Vec::new();
        for _ in 0..60 {
            crowd.push(TcpStream::connect(&server.address).await.unwrap());
        }
        if descriptors.is_none() {
            let mut answer = [0; 12];
            tokio::io::AsyncReadExt::read_exact(crowd.last_mut().unwrap(), &mut answer).await.unwrap();
            assert_eq!(&answer, b"HTTP/1.1 503");
        }
        table.play(if descriptors.is_none() { &FIRST_WINS[..2] } else { &FIRST_WINS[2..] }).await;
        drop(crowd);
        eventually("a free place", async || Client::with_headers(&server, &[]).await.is_some()).await;
    }
}
