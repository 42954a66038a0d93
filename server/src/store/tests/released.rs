//! Checks that the databases in `tests/released` contain every kind of stored event, so that opening them tests the
//! whole stored format.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::domain::room;
use crate::domain::tournament;
use crate::store::compression::decompress;
use crate::store::sql::{Connection, Reader};

/// The kinds of event that have been added since the last release, whose next database must have them.
const UNRELEASED: &[&str] = &[];

/// The serde names of an enum's variants, taken from the error message for an unknown variant.
fn variants<T: DeserializeOwned + std::fmt::Debug>() -> Vec<String> {
    let message = serde_json::from_str::<T>(r#""?""#).unwrap_err().to_string();
    message.split('`').skip(3).step_by(2).map(String::from).collect()
}

fn events_in(table: &str) -> String {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/released").read_dir().unwrap();
    let events = releases.map(|release| {
        let copy = tempfile::tempdir().unwrap();
        std::fs::copy(release.unwrap().path().join("server.db"), copy.path().join("db")).unwrap();
        let db = rusqlite::Connection::open(copy.path().join("db")).unwrap();
        let db = Connection::Sqlite(db);
        let db = Reader(&db);
        let mut events = db.all(&format!("SELECT event FROM {table}"), &[], |row| row.get::<String>(0)).unwrap();
        if table == "events" && db.has_table("archives").unwrap() {
            events.extend(
                db.all("SELECT entries FROM archives", &[], |row| decompress(&row.get::<Vec<u8>>(0)?)).unwrap(),
            );
        }
        events.concat()
    });
    events.collect()
}

#[test]
fn the_released_databases_have_every_kind_of_stored_event() {
    let of_rooms = [variants::<room::Event>(), variants::<room::Ending>(), variants::<room::PlayerKind>()].concat();
    for (table, kinds) in [("events", of_rooms), ("tournament_events", variants::<tournament::Event>())] {
        let events = events_in(table);
        let is_wrong = |kind: &&String| events.contains(&format!("\"{kind}\"")) == UNRELEASED.contains(&kind.as_str());
        let missing = Vec::from_iter(kinds.iter().filter(is_wrong));
        assert!(kinds.len() > 10 && missing.is_empty(), "{missing:?} must be either in {table} or unreleased");
    }
}
