//! Generates the protocol's JSON Schema from the Rust types.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use crate::frame::{ClientMessage, ServerMessage};

/// One message of oxo's wire protocol, from a client or from the server.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only gives the schema a root")]
enum Frame {
    Client(ClientMessage),
    Server(ServerMessage),
}

/// Returns a JSON Schema (draft 7) of every message, as this release serializes it. The definitions `ClientMessage` and
/// `ServerMessage` describe the two directions.
pub fn schema() -> serde_json::Value {
    SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<Frame>().into()
}
