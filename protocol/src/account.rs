//! Messages with which a player manages their own account: name, tokens and data export.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::id::Token;
use crate::state::State;

/// The body of `rename` and `claim_name`, which change the sender's name.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Rename {
    /// The new name. It is trimmed, may be in any script, and needs at least one visible character.
    pub name: String,
}

/// The body of `revoke`, which invalidates all of the sender's tokens but one.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Revoke {
    /// The one token that stays valid.
    pub keep: Token,
}

/// The body of `export`, which downloads the sender's games one page at a time.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[serde(default)]
#[non_exhaustive]
pub struct Export {
    /// The `next` value of the previous page. Omit it for the first page.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor: Option<String>,
}

/// One page of a player's games, each with all of its moves.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Exported {
    /// The games, newest first. Those that were played come before those of the library, whose room is `imported`.
    pub records: Vec<State>,
    /// The `cursor` with which to request the next page, or `null` on the last page.
    pub next: Option<String>,
}
