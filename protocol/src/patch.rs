//! Changes to a followed lobby or tournament, for a client that does not want the whole message each time.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::id::TournamentId;

/// What has changed in the last `lobby` or `tournament` message of a subscription, after any earlier patches.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Patch {
    /// The tournament that has changed, or `null` for the lobby.
    pub tournament: Option<TournamentId>,
    /// A JSON Patch (RFC 6902), whose operations are applied in order.
    pub patch: Vec<PatchOperation>,
}

/// One operation of a JSON Patch. A path is a JSON Pointer, such as `/live/games/0`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case")]
#[non_exhaustive]
pub enum PatchOperation {
    /// Sets a field, or inserts an item into a list.
    Add {
        /// Where.
        path: String,
        /// The new value.
        value: Value,
    },
    /// Removes a field or an item.
    Remove {
        /// Where.
        path: String,
    },
    /// Replaces a field or an item.
    Replace {
        /// Where.
        path: String,
        /// The new value.
        value: Value,
    },
    /// Moves an item within its list.
    Move {
        /// Where it was.
        from: String,
        /// Where it is to be.
        path: String,
    },
}
