//! Keeps a client out of games whose rules it does not know. It names those that it knows in `hello`.

use oxo_rules::{Ruleset, VariantSet};

use super::Rejection;

/// Refuses a game by `ruleset` to a client that can play only `known`.
pub(crate) fn require_known(known: VariantSet, ruleset: &Ruleset) -> Result<(), Rejection> {
    known.lacks(VariantSet::needed_for(ruleset)).map_or(Ok(()), |title| Err(Rejection::UnknownToClient(title)))
}
