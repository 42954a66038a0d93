//! Which offers a bot accepts.

use oxo_engine::can_still_win;
use oxo_protocol::{OfferKind, State};

/// Whether to accept an offer. A bot accepts a draw only when it can no longer complete a line, and accepts everything
/// else, such as an undo, a pause or a rematch.
pub(crate) fn accepts(what: OfferKind, state: &State) -> bool {
    what != OfferKind::Draw || state.game().is_some_and(|game| !state.you.iter().any(|&me| can_still_win(&game, me)))
}
