//! The actor on a real store, driven through socket handles that have no connection behind them.

use std::time::Duration;

use oxo_protocol::{Create, Seq};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::domain::room::Action;
use crate::outbound::Responder;
use crate::outbound::SocketHandle;
use crate::players::Player;
use crate::routing::{Envelope, RoomRequest, RoutedRequest};
use crate::{Config, Server};

struct Fixture {
    server: Server,
    folder: TempDir,
    room: RoomId,
    player: Arc<Player>,
    socket: Arc<SocketHandle>,
}

impl Fixture {
    /// A game at one screen, with its socket in the room.
    async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let config = Config::new(([127, 0, 0, 1], 0).into(), crate::Database::Sqlite(folder.path().join("oxo.db")));
        let server = Server::start(config).await.unwrap();
        let rooms = &server.room_creator;
        let (player, _) =
            rooms.players.add_guest(&rooms.store, "Ada".parse().unwrap(), false, Default::default()).await.unwrap();
        let request: Create = serde_json::from_value(json!({"local": [{}, {}]})).unwrap();
        let room = rooms.create(&player, Default::default(), &request).await.unwrap();
        let fixture = Self { server, folder, room, player, socket: SocketHandle::local() };
        fixture.request(RoomRequest::Watch).await;
        fixture
    }

    /// Sends a request, and returns the frames up to its reply, except for presence notices.
    async fn request(&self, request: RoomRequest) -> Vec<Value> {
        let (request, player) = (RoutedRequest::Room(self.room, request), Some(Arc::clone(&self.player)));
        let responder = Responder::for_client(&self.socket, None).await;
        self.server.router.send(Envelope::Request { request, player, responder }).await;
        self.socket.wait_for_replies().await;
        let frames = self.socket.take_outgoing().frames.into_iter().map(|frame| frame.parse::<Value>().unwrap());
        frames.filter(|frame| frame["type"] != "presence").collect()
    }

    async fn play(&self, seen: u64) -> Vec<Value> {
        self.request(RoomRequest::Act { seen: Seq(seen), action: Action::Move { row: 1, col: 1 }, think_ms: None })
            .await
    }

    fn sql(&self, sql: &str) {
        rusqlite::Connection::open(self.folder.path().join("oxo.db")).unwrap().execute_batch(sql).unwrap();
    }

    /// Advances virtual time. No store operation may be pending, because the store's threads run in real time.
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
    assert_eq!(fixture.server.actors.rooms.count(), 1);
    fixture.request(RoomRequest::Leave).await;
    Fixture::skip(2 * ROOM_IDLE_TIMEOUT).await;
    assert_eq!(fixture.server.actors.rooms.count(), 0);
    assert_eq!(fixture.request(RoomRequest::Watch).await[0]["moves"], json!([{"seat": 0, "row": 1, "col": 1}]));
}

#[tokio::test]
async fn asking_for_a_room_that_is_not_there_leaves_nothing_loaded() {
    let mut fixture = Fixture::new().await;
    fixture.room = RoomId::random();
    assert_eq!(types(&fixture.request(RoomRequest::Watch).await), ["no_such_room"]);
    Fixture::skip(2 * STORE_RETRY).await;
    assert_eq!(fixture.server.actors.rooms.count(), 1);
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
    assert_eq!(types(&fixture.request(RoomRequest::Panic).await), ["unavailable"]);
    assert_eq!(types(&fixture.play(4).await), ["moved", "ok"]);
}
