//! The protocol as JSON Schema.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use crate::frame::{ClientMessage, ServerMessage};

/// One frame of oxo's wire protocol, in either direction.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only gives the schema a root")]
enum Frame {
    Client(ClientMessage),
    Server(ServerMessage),
}

/// A JSON Schema (draft 7) of every message, as this version writes it. `ClientMessage` and
/// `ServerMessage` in its `definitions` are the two directions.
pub fn schema() -> serde_json::Value {
    SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<Frame>().into()
}
