//! Other people's Gomocup engines.

use anyhow::Result;
use oxo_gomocup::Outside;
use oxo_rules::Rules;

use crate::output;

/// Says so if an outside engine may misread the game, and fails if it cannot play it at all.
pub(crate) fn check_rules(rules: Rules) -> Result<()> {
    if let Some(k) = Outside::check(rules)? {
        output::print_error(format!(
            "warning: the protocol cannot tell an engine that {k} in a row win; oxo's own needs --k {k}"
        ));
    }
    Ok(())
}
