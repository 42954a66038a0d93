//! The JSON schema that the server serves is the committed one, and real traffic is valid under it.

use std::collections::BTreeSet;

use boon::{Compiler, Schemas};
use serde_json::{Value, json};

use super::releases::{FLAGS, read, releases};
use crate::support::{Server, transcript};

async fn served_schema(server: &Server) -> Value {
    server.get("/schema.json").await.1.parse().unwrap()
}

/// Returns a function that validates a message against one definition in `schema`.
fn validator(schema: &Value, definition: &str) -> impl Fn(&Value) -> Result<(), String> + use<> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:oxo", schema.clone()).unwrap();
    let index = compiler.compile(&format!("urn:oxo#/definitions/{definition}"), &mut schemas).unwrap();
    move |message| schemas.validate(message, index).map_err(|error| format!("{message}: {error}"))
}

/// Every value of `type` that `part` of the schema allows.
fn message_types(schema: &Value, part: &Value) -> BTreeSet<String> {
    let own = part["properties"]["type"]["const"].as_str().map(String::from);
    let referred = part["$ref"].as_str().map(|path| schema.pointer(&path[1..]).unwrap());
    let choices = ["oneOf", "anyOf", "allOf"].iter().filter_map(|key| part[key].as_array()).flatten();
    choices.chain(referred).flat_map(|inner| message_types(schema, inner)).chain(own).collect()
}

#[tokio::test]
async fn the_server_serves_the_committed_schema() {
    let committed: Value = include_str!("../../../protocol/schema.json").parse().unwrap();
    assert!(served_schema(&Server::start().await).await == committed, "run: UPDATE_SCHEMA=1 cargo test --test schema");
}

#[tokio::test]
async fn the_recorded_conversations_have_every_message_and_their_traffic_fits_the_schema() {
    let (unreleased, mut traffic) = (include_str!("../../unreleased/conversation.txt").to_owned(), Vec::new());
    for conversation in releases().iter().map(|release| read(release, "conversation.txt")).chain([unreleased]) {
        traffic.extend(transcript::replay(&conversation, &Server::with_flags(&FLAGS).await).await);
    }
    let schema = served_schema(&Server::start().await).await;
    for (definition, is_request) in [("ClientMessage", true), ("ServerMessage", false)] {
        let (validate, mut seen) = (validator(&schema, definition), BTreeSet::new());
        for frame in traffic.iter().filter(|frame| frame.is_request == is_request) {
            validate(&frame.message).unwrap();
            seen.insert(frame.message["type"].as_str().unwrap().to_owned());
        }
        assert_eq!(
            seen,
            message_types(&schema, &schema["definitions"][definition]),
            "a new message needs a conversation"
        );
    }
}

#[tokio::test]
async fn the_schema_refuses_a_message_with_a_field_missing_or_wrong() {
    let schema = served_schema(&Server::start().await).await;
    for (definition, kind) in [("ClientMessage", "move"), ("ServerMessage", "moved")] {
        let validate = validator(&schema, definition);
        let valid = json!({"type": kind, "room": "k7m2xq9d", "seq": 4, "seat": 0, "row": 1, "col": 1, "turn": 1});
        validate(&valid).unwrap();
        for field in ["type", "room", "seq", "row"] {
            let (mut without, mut wrong) = (valid.clone(), valid.clone());
            without.as_object_mut().unwrap().remove(field);
            wrong[field] = "x".into();
            assert!(validate(&without).is_err() && validate(&wrong).is_err(), "{kind}: {field}");
        }
    }
}
