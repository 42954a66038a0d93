//! Refuses a request for a game that the server cannot play. A server of the first release ignores the fields that it
//! does not know, and would open a different game without a word.

use oxo_protocol::{ErrorCode, Refusal, Request};
use oxo_rules::VariantSet;

/// `variants` are those in the server's `welcome`.
pub(crate) fn require_support(request: &Request, variants: VariantSet) -> Result<(), Refusal> {
    let Some(setup) = request.setup() else { return Ok(()) };
    let needed =
        VariantSet::from_names(setup.variant.iter().chain(&setup.opening_rule).map(|it| it.trim().to_lowercase()));
    let is_arranged = matches!(request, Request::Seek(_) | Request::CreateTournament(_));
    let lacking = match variants.lacks(needed) {
        Some(title) => title,
        // A server that names any variant is later than the first release, and judges the other settings itself.
        None if !variants.is_empty() => return Ok(()),
        None if setup.variant.is_some() || setup.opening_rule.is_some() => "variants",
        None if !setup.start.is_empty() && !matches!(request, Request::Review(_)) => "starting positions",
        None if is_arranged && setup.exact => "exact lines in quick matches or tournaments",
        None => return Ok(()),
    };
    Err(Refusal::new(ErrorCode::NotAllowed, format!("This server does not offer {lacking}. It needs an upgrade.")))
}

#[cfg(test)]
#[test]
fn what_a_server_would_ignore_is_refused_with_its_name() {
    let refusal = |request: &str, variants| {
        let request = oxo_protocol::ClientMessage::decode(request).unwrap().request;
        require_support(&request, variants).err().map(|it| it.message).unwrap_or_default()
    };
    let (first_release, only_renju) = (VariantSet::default(), VariantSet::from_names(["renju"]));
    for (request, lacking) in [
        (r#"{"type":"create","variant":"renju"}"#, "Renju"),
        (r#"{"type":"review","variant":"renju","size":15,"k":5,"moves":[]}"#, "Renju"),
        (r#"{"type":"create","start":[[0,0]]}"#, "starting positions"),
        (r#"{"type":"create_tournament","exact":true}"#, "exact lines"),
    ] {
        assert!(refusal(request, first_release).contains(lacking), "{request}");
        assert_eq!(refusal(request, only_renju), "");
    }
    assert!(refusal(r#"{"type":"seek","size":9,"opening_rule":"swap2"}"#, only_renju).contains("Swap2"));
    assert!(refusal(r#"{"type":"create","variant":"renju","players":3}"#, first_release).contains("Renju"));
    assert_eq!(refusal(r#"{"type":"create","exact":true}"#, first_release), "");
}
