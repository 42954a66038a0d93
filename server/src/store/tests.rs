use oxo_protocol::{Create, PlayerId, RoomId};
use rusqlite::Connection;
use tempfile::TempDir;

use super::*;
use crate::room::{Command, Entry, Kind, Moment, Opening, Room};
use crate::uptime::Uptime;

fn open(folder: &TempDir) -> Result<Store, OpenError> {
    let path = folder.path().join("oxo.db");
    Store::open(&path, Arc::new(Lock::acquire(&path)?), Durability::Full, false)
}

fn entries(events: Vec<crate::room::Event>) -> Vec<Entry> {
    events.into_iter().map(|event| Entry { at: Uptime(7), event }).collect()
}

fn new_room() -> (Room, Vec<Entry>) {
    let opening = Opening {
        request: &Create::default(),
        creator: (PlayerId(uuid::Uuid::new_v4()), Kind::Person),
        challenged: None,
        bots: &[],
        dice: 0,
    };
    let log = entries(opening.decide().unwrap());
    (Room::replay(RoomId::random(), &log).unwrap().unwrap(), log)
}

fn joining(mut room: Room, hold: Hold) -> Append {
    let moment = Moment { now: Uptime(7), claim_time: None };
    let decision = room
        .decide(PlayerId(uuid::Uuid::new_v4()), &Command::Join { symbol: None, kind: Kind::Person }, moment)
        .unwrap();
    let log = entries(decision.events);
    log.iter().for_each(|entry| room.apply(entry).unwrap());
    Append::new(&room, hold, log)
}

#[tokio::test]
async fn an_append_at_the_wrong_place_fails_alone_and_writes_nothing() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder).unwrap();
    let ((room, log), (other, other_log)) = (new_room(), new_room());
    store.append(Append::opening(&room, log, Labels::default())).await.unwrap();
    let log_of = async |id| store.read(move |db| db.log(id)).await.unwrap().unwrap();
    let (hold, _) = log_of(room.id()).await;

    let (first, second, bystander) = tokio::join!(
        biased;
        store.append(joining(room.clone(), hold)),
        store.append(joining(room.clone(), hold)),
        store.append(Append::opening(&other, other_log.clone(), Labels::default())),
    );
    assert!(matches!((first, second, bystander), (Ok(()), Err(StoreError::Conflict), Ok(()))));
    assert_eq!(log_of(room.id()).await.1.len(), 4);
    assert_eq!(log_of(other.id()).await.1, other_log);
}

#[test]
fn durability_sets_what_sqlite_waits_for() {
    let folder = TempDir::new().unwrap();
    for (durability, level) in [(Durability::default(), 2), (Durability::Normal, 1)] {
        let db = database::open_for_writing(&folder.path().join("oxo.db"), durability).unwrap();
        assert_eq!(db.query_row("PRAGMA synchronous", [], |row| row.get::<_, i64>(0)), Ok(level));
    }
}

#[test]
fn migrations_take_the_missing_steps_or_none_of_them() {
    let mut db = Connection::open_in_memory().unwrap();
    let steps = ["CREATE TABLE t (a); INSERT INTO t VALUES (1)", "ALTER TABLE t ADD b DEFAULT 2", "NOT SQL"];
    let version = |db: &Connection| db.query_row("PRAGMA user_version", [], |row| row.get::<_, usize>(0)).unwrap();
    schema::migrate(&mut db, 0, &steps[..1]).unwrap();
    assert!(schema::migrate(&mut db, 1, &steps).is_err());
    assert_eq!(version(&db), 1);
    schema::migrate(&mut db, 1, &steps[..2]).unwrap();
    assert_eq!((version(&db), db.query_row("SELECT a + b FROM t", [], |row| row.get(0))), (2, Ok(3)));
}
