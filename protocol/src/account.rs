//! What a player can do about their own identity.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::id::Token;
use crate::state::State;

/// The body of `rename` and `claim_name`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Rename {
    /// The new name.
    pub name: String,
}

/// The body of `revoke`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Revoke {
    /// The one token of the player's that is to go on working.
    pub keep: Token,
}

/// The body of `export`.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct Export {
    /// The `next` of the page before.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor: Option<String>,
}

/// Some of a player's games, whole.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Exported {
    /// Newest first.
    pub records: Vec<State>,
    /// The `cursor` of the next page; `null` on the last.
    pub next: Option<String>,
}
