//! Tracks the offers of one game: which are pending, and how often each player has made one in vain.

use oxo_rules::{Seat, SeatSet};

use super::event::Proposal;
use super::rejection::Rejection;
use crate::common::constants::{FREE_OFFERS, MOVES_BETWEEN_OFFERS};

#[derive(Clone, PartialEq, Default, Debug)]
pub(super) struct OfferTracker {
    /// The offers that wait for an answer, at most one of each kind.
    pending: Vec<PendingOffer>,
    /// The history that the limit on repeated offers is checked against.
    unaccepted: Vec<UnacceptedOffer>,
    /// How many offers have been withdrawn.
    withdrawals: usize,
}

/// An offer that was declined, has lapsed or is still pending.
#[derive(Clone, Copy, PartialEq, Debug)]
struct UnacceptedOffer {
    by: Seat,
    what: Proposal,
    /// The number of moves on the board when the offer was made.
    moves: usize,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct PendingOffer {
    pub by: Seat,
    pub what: Proposal,
    /// The seats whose consent is still missing.
    pub awaiting: SeatSet,
}

impl OfferTracker {
    pub(super) fn pending(&self) -> &[PendingOffer] {
        &self.pending
    }

    pub(super) fn get(&self, what: Proposal) -> Option<PendingOffer> {
        self.pending.iter().copied().find(|offer| offer.what == what)
    }

    pub(super) fn add(&mut self, offer: PendingOffer, moves: usize) {
        // Other offers may be repeated after a move, but no move follows the end of a game. So a rematch may be offered
        // again once another player has offered one.
        self.unaccepted.retain(|it| it.what != Proposal::Rematch);
        self.pending.push(offer);
        self.count_towards_limit(offer.by, offer.what, moves);
    }

    pub(super) fn count_towards_limit(&mut self, seat: Seat, what: Proposal, moves: usize) {
        self.unaccepted.push(UnacceptedOffer { by: seat, what, moves });
    }

    pub(super) fn record_consent(&mut self, what: Proposal, by: SeatSet) {
        self.pending
            .iter_mut()
            .filter(|offer| offer.what == what)
            .for_each(|offer| offer.awaiting = offer.awaiting - by);
    }

    pub(super) fn remove(&mut self, what: Proposal) {
        self.pending.retain(|offer| offer.what != what);
    }

    /// Closes an offer that its maker has taken back. They may make it again, but after [`FREE_OFFERS`] withdrawals in a
    /// game it counts as declined, so that offering and withdrawing cannot pester the others for ever.
    pub(super) fn withdraw(&mut self, what: Proposal) {
        self.withdrawals += 1;
        if self.withdrawals <= FREE_OFFERS {
            self.exempt_from_limit(what);
        }
        self.remove(what);
    }

    pub(super) fn has_unaccepted(&self) -> bool {
        !self.unaccepted.is_empty()
    }

    /// Stops the pending offer of this kind from counting towards its maker's limit.
    pub(super) fn exempt_from_limit(&mut self, what: Proposal) {
        if let Some(latest) = self.get(what).and(self.unaccepted.iter().rposition(|it| it.what == what)) {
            self.unaccepted.remove(latest);
        }
    }

    pub(super) fn clear_pending(&mut self) {
        self.pending.clear();
    }

    /// Keeps a player from pestering the others. An offer may be repeated only after a move, and after [`FREE_OFFERS`]
    /// unaccepted ones only every [`MOVES_BETWEEN_OFFERS`] moves.
    pub(super) fn require_within_limit(&self, mine: SeatSet, what: Proposal, moves: usize) -> Result<(), Rejection> {
        let mut earlier = self.unaccepted.iter().filter(|it| mine.contains(it.by) && it.what == what);
        let Some(&UnacceptedOffer { moves: last, .. }) = earlier.next_back() else { return Ok(()) };
        if what == Proposal::Rematch {
            Err(Rejection::NotAllowed("You have offered a rematch already. Another player can still offer one."))
        } else if moves == last {
            Err(Rejection::NotAllowed("You have asked for that already. You can ask again after a move."))
        } else if earlier.count() + 1 >= FREE_OFFERS && moves < last + MOVES_BETWEEN_OFFERS {
            Err(Rejection::NotAllowed("You have asked for that several times. Play on before you ask again."))
        } else {
            Ok(())
        }
    }
}
