//! The actor with a real store, and peers that have no socket.

use std::time::Duration;

use oxo_protocol::{Create, Seq};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::app::App;
use crate::domain::room::Action;
use crate::rooms::create::create_room;
use crate::{Config, Server};

struct Fixture {
    app: Arc<App>,
    folder: TempDir,
    room: RoomId,
    player: Arc<Player>,
    peer: Arc<SocketHandle>,
}

impl Fixture {
    /// A game at one screen, with its socket in the room.
    async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let config = Config::new(([127, 0, 0, 1], 0).into(), crate::Database::Sqlite(folder.path().join("oxo.db")));
        let app = Server::start(config).await.unwrap().app;
        let (player, _) = app.players.add_guest(&app.store, "Ada".parse().unwrap(), false).await.unwrap();
        let request: Create = serde_json::from_value(json!({"local": [{}, {}]})).unwrap();
        let room = create_room(&app, &player, &request).await.unwrap();
        let fixture = Self { app, folder, room, player, peer: SocketHandle::new() };
        fixture.ask(RoomRequest::Watch).await;
        fixture
    }

    /// What the socket is sent up to the reply, presence aside.
    async fn ask(&self, ask: RoomRequest) -> Vec<Value> {
        let mail = RoomMessage::Request { player: Arc::clone(&self.player), ask, responder: self.peer.owe(None).await };
        crate::rooms::send(&self.app, self.room, mail).await;
        self.peer.settled().await;
        let frames = self.peer.take().frames.into_iter().map(|frame| frame.parse::<Value>().unwrap());
        frames.filter(|frame| frame["type"] != "presence").collect()
    }

    async fn play(&self, seen: u64) -> Vec<Value> {
        self.ask(RoomRequest::Act { seen: Seq(seen), action: Action::Move { row: 1, col: 1 } }).await
    }

    fn sql(&self, sql: &str) {
        rusqlite::Connection::open(self.folder.path().join("oxo.db")).unwrap().execute_batch(sql).unwrap();
    }

    /// Lets `time` pass at once. Only timers may be waiting, as the store's thread knows no virtual time.
    async fn skip(time: Duration) {
        tokio::time::pause();
        tokio::time::sleep(time).await;
        tokio::time::resume();
    }
}

fn types(frames: &[Value]) -> Vec<&str> {
    frames.iter().map(|frame| frame["code"].as_str().or(frame["type"].as_str()).unwrap()).collect()
}

#[tokio::test]
async fn a_room_stays_for_its_sockets_unloads_without_them_and_returns_on_demand() {
    let fixture = Fixture::new().await;
    fixture.play(4).await;
    Fixture::skip(2 * ROOM_IDLE_TIMEOUT).await;
    assert_eq!(fixture.app.rooms.loaded(), 1);
    fixture.ask(RoomRequest::Leave).await;
    Fixture::skip(2 * ROOM_IDLE_TIMEOUT).await;
    assert_eq!(fixture.app.rooms.loaded(), 0);
    assert_eq!(fixture.ask(RoomRequest::Watch).await[0]["moves"], json!([{"seat": 0, "row": 1, "col": 1}]));
}

#[tokio::test]
async fn asking_for_a_room_that_is_not_there_leaves_nothing_loaded() {
    let mut fixture = Fixture::new().await;
    fixture.room = RoomId::random();
    assert_eq!(types(&fixture.ask(RoomRequest::Watch).await), ["no_such_room"]);
    Fixture::skip(2 * STORE_RETRY).await;
    assert_eq!(fixture.app.rooms.loaded(), 1);
}

#[tokio::test]
async fn a_move_that_cannot_be_committed_is_not_announced_and_can_be_sent_again() {
    let fixture = Fixture::new().await;
    fixture.sql("CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(FAIL, 'disk full'); END");
    assert_eq!(types(&fixture.play(4).await), ["unavailable"]);
    fixture.sql("DROP TRIGGER full");
    assert_eq!(types(&fixture.play(4).await), ["moved", "ok"]);
}

#[tokio::test]
async fn a_log_that_is_ahead_of_the_room_ends_in_a_fresh_state() {
    let fixture = Fixture::new().await;
    fixture.sql(
        r#"INSERT INTO events SELECT 99, last_event, id, 5, 0, '{"moved":{"seat":0,"row":1,"col":1,"seen":4}}' FROM rooms;
           UPDATE rooms SET seq = 5, last_event = 99"#,
    );
    assert_eq!(types(&fixture.play(4).await), ["unavailable"]);
    let frames = fixture.play(4).await;
    assert_eq!((types(&frames), &frames[0]["seq"], &frames[1]["seq"]), (vec!["state", "ok"], &json!(5), &json!(5)));
}

#[tokio::test]
async fn a_panic_costs_one_request_and_the_room_goes_on_from_its_log() {
    let fixture = Fixture::new().await;
    assert_eq!(types(&fixture.ask(RoomRequest::Panic).await), ["unavailable"]);
    assert_eq!(types(&fixture.play(4).await), ["moved", "ok"]);
}

#[tokio::test]
async fn a_request_that_is_dropped_still_gets_its_reply() {
    let peer = SocketHandle::new();
    drop(peer.owe(Some(7)).await);
    let reply: Value = peer.take().frames[0].parse().unwrap();
    assert_eq!((&reply["id"], &reply["code"]), (&json!(7), &json!("unavailable")));
}
