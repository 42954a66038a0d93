//! How a ruleset is stored in a room's or a tournament's settings, and in their listings.
//!
//! Format 1 stores a few settings as fields of their own. If those say everything, nothing more is stored, so a plain
//! game can be created during a rolling upgrade. Otherwise the whole ruleset is stored beside them.

use oxo_rules::{Rules, RulesError, Ruleset};

/// What to store beside the fields of format 1, which hold `basic`.
pub(crate) fn beyond(basic: Rules, ruleset: &Ruleset) -> Option<Ruleset> {
    (*ruleset != Ruleset::from(basic)).then(|| ruleset.clone())
}

/// The ruleset that was stored with [`beyond`].
pub(crate) fn read(basic: Result<Rules, RulesError>, whole: Option<&Ruleset>) -> Result<Ruleset, RulesError> {
    whole.cloned().map_or_else(|| basic.map(Ruleset::from), Ok)
}
