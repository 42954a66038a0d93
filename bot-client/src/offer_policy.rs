//! Which offers a bot accepts.

use oxo_engine::has_winning_chances;
use oxo_protocol::{OfferKind, State};

/// Whether to accept an offer. A bot accepts a draw only when it can no longer win, and accepts everything
/// else, such as an undo, a pause or a rematch.
pub(crate) fn accepts(what: OfferKind, state: &State) -> bool {
    what != OfferKind::Draw
        || state.position().is_some_and(|position| !state.you.iter().any(|&me| has_winning_chances(&position, me)))
}
