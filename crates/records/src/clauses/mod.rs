//! Settings as text, such as `size 6, k 4, exact`, for the formats that have no fields for them.

mod read;
mod write;

pub(crate) use read::is_marked;
pub(crate) use write::{are_default, describe_opening, describe_rules, settings_line};

/// The version of the formats that added variants, opening rules and starting positions.
pub(crate) const VARIANTS_VERSION: u32 = 2;

/// The word that, with the version after it, starts a line of settings for a game that is not plain. A reader of
/// version 1 takes `oxo2` in a list of moves for a mistyped move, and so refuses a game that it would misread.
const MARKER: &str = "oxo";
