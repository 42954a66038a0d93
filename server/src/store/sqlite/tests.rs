use tempfile::TempDir;

use super::*;

#[test]
fn durability_sets_what_sqlite_waits_for() {
    let folder = TempDir::new().unwrap();
    for (durability, level) in [(Durability::default(), 2), (Durability::Normal, 1)] {
        let db = open_for_writing(&folder.path().join("oxo.db"), durability).unwrap();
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
