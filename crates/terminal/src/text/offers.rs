//! The messages about offers: made, accepted, declined, withdrawn or lapsed.

use oxo_protocol::{Event, OfferKind, OpenOffer, State, Status};
use oxo_rules::Seat;

use super::players::name;

pub(crate) fn offer(state: &State, offer: &OpenOffer) -> String {
    let phrase = match offer.what {
        OfferKind::Draw => "offers a draw",
        OfferKind::Undo => "asks to take a move back",
        OfferKind::Redo => "asks to redo a move",
        OfferKind::Pause => "asks to pause",
        OfferKind::Rematch => "offers a rematch",
        _ => "makes an offer that this version does not know",
    };
    format!("{} {phrase}.", name(state, offer.seat))
}

/// Describes the user's own offer while it waits for an answer.
pub(crate) fn own_offer(what: OfferKind) -> String {
    format!("You asked for {} {}.", if what == OfferKind::Undo { "an" } else { "a" }, offer_name(what))
}

pub(super) fn offer_name(what: OfferKind) -> &'static str {
    match what {
        OfferKind::Draw => "draw",
        OfferKind::Undo => "undo",
        OfferKind::Redo => "redo",
        OfferKind::Pause => "pause",
        OfferKind::Rematch => "rematch",
        _ => "change",
    }
}

/// Describes a `declined` event. Nobody can decline their own offer, so its maker's seat means a withdrawal.
pub(super) fn offer_closed(before: &State, seat: Seat, what: OfferKind) -> String {
    if before.offers.iter().any(|offer| offer.what == what && offer.seat == seat) {
        format!("{} withdraws the {} offer.", name(before, seat), offer_name(what))
    } else {
        format!("{} declines the {}.", name(before, seat), offer_name(what))
    }
}

/// Describes the offers that `event` has closed without an answer, in a game that goes on.
pub(crate) fn lapsed_offers(event: &Event, before: &State, state: &State) -> Vec<String> {
    let answered = match *event {
        _ if state.status == Status::Finished => return Vec::new(),
        Event::Declined { what, .. } => Some(what),
        Event::Undone { .. } => Some(OfferKind::Undo),
        Event::Paused { .. } => Some(OfferKind::Pause),
        Event::Started { .. } => Some(OfferKind::Rematch),
        _ => None,
    };
    let has_lapsed = |what| Some(what) != answered && state.offers.iter().all(|open| open.what != what);
    let lapsed = before.offers.iter().filter(|offer| has_lapsed(offer.what));
    lapsed.map(|offer| format!("The {} offer has lapsed.", offer_name(offer.what))).collect()
}
