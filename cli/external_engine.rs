//! The check that `bot` and `arena` make before an external Gomocup engine plays.

use anyhow::Result;
use oxo_gomocup::ExternalEngine;
use oxo_rules::Ruleset;

use crate::output;

/// Fails if the Gomocup protocol cannot carry a game with this ruleset. Prints a warning if the engine may assume
/// another K, which the protocol has no way to send.
pub(crate) fn check_ruleset(ruleset: &Ruleset) -> Result<()> {
    if let Some(k) = ExternalEngine::check_ruleset(ruleset)? {
        output::print_error(format!(
            "warning: the protocol cannot tell an engine that {k} in a row win; oxo's own needs --k {k}"
        ));
    }
    Ok(())
}
