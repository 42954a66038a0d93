//! Tests that `schema.json` matches the Rust types, because the page's types are generated from it.

#[test]
fn the_committed_schema_is_current() {
    let (path, schema) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/schema.json"), format!("{:#}\n", oxo_protocol::schema()));
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema, "run: UPDATE_SCHEMA=1 cargo test --test schema");
}
