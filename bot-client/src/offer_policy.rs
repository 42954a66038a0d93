//! How a bot answers offers.

use oxo_engine::can_still_win;
use oxo_protocol::{OfferKind, State};

/// A bot lets people take back, pause and play again. It takes a draw once it has no line left to play for.
pub(crate) fn accepts(what: OfferKind, state: &State) -> bool {
    what != OfferKind::Draw || state.game().is_some_and(|game| !state.you.iter().any(|&me| can_still_win(&game, me)))
}
