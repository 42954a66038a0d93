//! Tests of the store. `suite` runs on both databases, `ownership` covers leases and fencing on PostgreSQL, and
//! `released` covers the stored format. This file holds the fixtures that they share.

mod ownership;
mod released;
mod suite;

use oxo_protocol::{Create, Handle, PlayerId, Seq};
use oxo_testbed::Service;
use serde_json::Value;
use tempfile::TempDir;

use super::*;
use crate::common::uptime::Uptime;
use crate::domain::room::{Action, Command, CreateRoom, DecisionContext, Entry, Event, PlayerKind, Room};

async fn on_sqlite() -> (Store, TempDir) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("oxo.db");
    (Store::open_sqlite(&path, Arc::new(Lock::acquire(&path).unwrap()), Durability::Full, false).unwrap(), folder)
}

async fn on_postgres() -> (Store, Service) {
    let service = Service::postgres(None);
    (node_of(&service).await, service)
}

async fn node_of(service: &Service) -> Store {
    let store = Store::open_postgres(&service.url().parse().unwrap(), false).await.unwrap();
    store.node.as_ref().unwrap().join(NodeId::random()).await.unwrap();
    store
}

async fn guest(store: &Store, name: &str) -> PlayerId {
    let who = Handle::new(PlayerId(uuid::Uuid::new_v4()), name.parse().unwrap(), false, false);
    store.change_player(PlayerChange::Add(PlayerRecord::new(who.clone(), None), None)).await.unwrap();
    who.player
}

/// A room and its fence, as its actor would hold them.
#[derive(Clone)]
struct LoadedRoom {
    room: Room,
    fence: Fence,
}

fn entries(events: Vec<Event>) -> Vec<Entry> {
    events.into_iter().map(|event| Entry::new(Uptime(7), event)).collect()
}

fn new_room(creator: PlayerId, settings: Value, metadata: RoomMetadata) -> (Room, Append) {
    let request: &Create = &serde_json::from_value(settings).unwrap();
    let log = entries(
        CreateRoom {
            request,
            creator: (creator, PlayerKind::Person),
            challenged: None,
            known_variants: [oxo_rules::VariantSet::all(); 2],
            bots: &[],
            random: 0,
        }
        .decide()
        .unwrap(),
    );
    let room = Room::replay(RoomId::random(), &log).unwrap().unwrap();
    let append = Append::new_room(&room, log, metadata);
    (room, append)
}

impl LoadedRoom {
    async fn open(store: &Store, creator: PlayerId, settings: Value) -> Self {
        let (room, append) = new_room(creator, settings, RoomMetadata::default());
        store.append(append).await.unwrap();
        Self::load(store, room.id()).await.unwrap()
    }

    async fn started(store: &Store, settings: Value) -> (Self, [PlayerId; 2]) {
        let players = [guest(store, "Ada").await, guest(store, "Bo").await];
        let mut loaded = Self::open(store, players[0], settings).await;
        store.append(loaded.send(players[1], Command::Join { symbol: None, kind: PlayerKind::Person })).await.unwrap();
        (loaded, players)
    }

    async fn load(store: &Store, id: RoomId) -> Option<Self> {
        let LogSpan { fence, entries, .. } = store.read_for_play(move |db| db.log(id)).await.unwrap()?;
        Some(Self { room: Room::replay(id, &entries).unwrap().unwrap(), fence })
    }

    /// Decides and applies a command, and returns the append that would store it.
    fn send(&mut self, who: PlayerId, command: Command) -> Append {
        let log = entries(
            self.room
                .decide(who, &command, DecisionContext { now: Uptime(7), claim_time: None, format: Format::LATEST })
                .unwrap()
                .events,
        );
        log.iter().for_each(|entry| self.room.apply(entry).unwrap());
        Append::new(&self.room, self.fence, log)
    }

    fn act(&mut self, who: PlayerId, action: Action) -> Append {
        let seen: Seq = self.room.seq();
        self.send(who, Command::Act { seen, action })
    }

    fn play(&mut self, who: PlayerId, col: i64) -> Append {
        self.act(who, Action::Move { row: 0, col })
    }
}
