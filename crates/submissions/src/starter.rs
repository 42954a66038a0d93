//! The bots that `oxo bot new` writes.

use std::path::Path;

use crate::submission::Kind;

/// The source of a bot that plays, in the language that the file's ending names.
pub fn starter_for(path: &Path) -> Option<&'static str> {
    match Kind::of_source(path)? {
        Kind::Python => Some(include_str!("../scripts/starter.py")),
        _ => Some(include_str!("../scripts/starter.mjs")),
    }
}
