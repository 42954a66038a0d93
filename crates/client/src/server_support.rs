//! Refuses a request for a game that the server cannot play. A server of the first release ignores the fields that it
//! does not know, and would open a different game without a word.

use oxo_protocol::{ErrorCode, Refusal, Request};
use oxo_rules::VariantSet;

/// `variants` are those in the server's `welcome`.
pub(crate) fn require_support(request: &Request, variants: VariantSet) -> Result<(), Refusal> {
    // Settings that this client finds invalid are the server's to judge, as it may be of a later release.
    let Some(ruleset) = request.setup().and_then(|setup| setup.ruleset().ok()) else { return Ok(()) };
    let is_first_release = variants.is_empty();
    let is_arranged = matches!(request, Request::Seek(_) | Request::CreateTournament(_));
    let lacking = match variants.lacks(VariantSet::needed_for(&ruleset)) {
        Some(title) => title,
        None if is_first_release && !ruleset.start().is_empty() && !matches!(request, Request::Review(_)) => {
            "starting positions"
        }
        None if is_first_release && is_arranged && ruleset.rules().exact() => "exact lines in arranged games",
        None => return Ok(()),
    };
    Err(Refusal::new(ErrorCode::NotAllowed, format!("This server does not offer {lacking}. It needs an upgrade.")))
}
