//! Decisions about offers of a draw, undo, redo, pause or rematch: who may make each, and whose consent it needs.

use oxo_rules::{MoveError, Seat, SeatSet};

use super::command::EventsResult;
use super::event::{Ending, Proposal};
use super::offer_tracker::PendingOffer;
use super::play::events_for_move;
use super::{Event, Phase, Rejection, Room};
use crate::common::format::Format;

impl Room {
    pub(super) fn decide_offer(&self, mine: SeatSet, what: Proposal, format: Format) -> EventsResult {
        self.require_phase_for(what)?;
        let seat = self.acting_seat(mine)?;
        match self.current.offers.get(what) {
            // Two players who both offer a draw or a rematch have agreed. Two requests for an undo or a pause have not,
            // because each is about the requester's own move or turn.
            Some(pending)
                if !(pending.awaiting & mine).is_empty() && matches!(what, Proposal::Draw | Proposal::Rematch) =>
            {
                return self.decide_accept(mine, what, format);
            }
            Some(_) => return Err(Rejection::NotAllowed("Such an offer is already waiting for an answer.")),
            None => {}
        }
        let events = self.events_if_accepted(seat, what, format)?;
        self.current.offers.require_within_limit(mine, what, self.current.position.moves().len())?;
        Ok(if self.consent_needed(seat, what).is_empty() { events } else { vec![Event::Offered { seat, what }] })
    }

    pub(super) fn decide_accept(&self, mine: SeatSet, what: Proposal, format: Format) -> EventsResult {
        let (offer, seat) = self.offer_to_answer(mine, what)?;
        if (offer.awaiting - mine).is_empty() {
            self.events_if_accepted(offer.by, what, format)
        } else {
            Ok(vec![Event::Accepted { seat, what }])
        }
    }

    pub(super) fn decide_decline(&self, mine: SeatSet, what: Proposal) -> EventsResult {
        let (_, seat) = self.offer_to_answer(mine, what)?;
        Ok(vec![Event::Declined { seat, what }])
    }

    pub(super) fn decide_withdraw(&self, mine: SeatSet, what: Proposal) -> EventsResult {
        let offer = self.current.offers.get(what).filter(|offer| mine.contains(offer.by));
        let offer = offer.ok_or(Rejection::NotAllowed("You have no such offer to withdraw."))?;
        Ok(vec![Event::Withdrawn { seat: offer.by, what }])
    }

    /// The offers that would be refused only because of earlier offers or undos. A client cannot work these out from
    /// the room's state, which does not hold that history.
    pub(super) fn barred_offers(&self) -> Vec<(Seat, Proposal)> {
        let (offers, moves) = (&self.current.offers, self.current.position.moves());
        if !offers.has_unaccepted() && self.current.undo_floor == 0 {
            return Vec::new();
        }
        let is_barred = |seat, what| {
            let mine = self.seats_of_holder(seat);
            let is_undone_already = what == Proposal::Undo
                && mine != self.all_seats()
                && moves.iter().rposition(|it| mine.contains(it.seat)).is_some_and(|own| own < self.current.undo_floor);
            is_undone_already || offers.require_within_limit(mine, what, moves.len()).is_err()
        };
        let kinds = [Proposal::Draw, Proposal::Undo, Proposal::Pause, Proposal::Rematch];
        let open_to_all =
            kinds.into_iter().filter(|&what| self.require_phase_for(what).is_ok() && offers.get(what).is_none());
        let pairs = open_to_all.flat_map(|what| self.all_seats().iter().map(move |seat| (seat, what)));
        pairs.filter(|&(seat, what)| is_barred(seat, what)).collect()
    }

    /// The seats whose holders must accept when `seat` proposes `what`. If there are none, it takes effect at once.
    pub(super) fn consent_needed(&self, seat: Seat, what: Proposal) -> SeatSet {
        match what {
            Proposal::Pause if self.settings.clock.is_none() => SeatSet::default(),
            _ => self.participating_seats() - self.seats_of_holder(seat),
        }
    }

    fn require_phase_for(&self, what: Proposal) -> Result<(), Rejection> {
        match (what, self.current.phase) {
            _ if self.is_closed => Err(Rejection::NotAllowed("The operator has closed this room.")),
            (Proposal::Undo, _) if self.settings.rated => Err(Rejection::NotAllowed("A rated game allows no undo.")),
            (Proposal::Undo | Proposal::Pause | Proposal::Rematch, _) if self.tournament().is_some() => {
                Err(Rejection::NotAllowed("In a tournament, only a draw can be offered."))
            }
            (Proposal::Rematch, Phase::Finished { why, .. }) if why.is_void() => {
                Err(Rejection::NotAllowed("This game was called off. Start a new one."))
            }
            (Proposal::Rematch, Phase::Finished { .. }) => Ok(()),
            (Proposal::Rematch, _) => Err(Rejection::NotAllowed("A rematch can be offered once the game is over.")),
            _ => self.require_playing().map(drop),
        }
    }

    /// The pending offer of this kind, and the first seat in `mine` whose answer it awaits.
    fn offer_to_answer(&self, mine: SeatSet, what: Proposal) -> Result<(PendingOffer, Seat), Rejection> {
        let offer = self.current.offers.get(what).ok_or(Rejection::NotAllowed("There is no such offer to answer."))?;
        if mine.contains(offer.by) {
            return Err(Rejection::NotAllowed("You cannot answer your own offer."));
        }
        let seat = (offer.awaiting & mine).first().ok_or(Rejection::NotAllowed("That offer does not wait for you."))?;
        Ok((offer, seat))
    }

    /// The events that carry out the proposal of `seat`, or an error if the rules do not let it propose that.
    fn events_if_accepted(&self, seat: Seat, what: Proposal, format: Format) -> EventsResult {
        Ok(match what {
            Proposal::Draw => vec![Event::ended(None, Ending::Agreed)],
            Proposal::Undo => vec![Event::Undone {
                remaining: self.moves_after_undo(self.seats_of_holder(seat))?,
                restores_clocks: format >= Format::V2 && self.settings.clock.is_some(),
            }],
            Proposal::Redo if self.seats_of_holder(seat) != self.all_seats() => {
                return Err(Rejection::NotAllowed("Redo is only for games at one screen."));
            }
            Proposal::Redo => {
                let next =
                    self.current.position.undone().last().ok_or(Rejection::NotAllowed("There is no move to redo."))?;
                events_for_move(Event::Redone, *next)
            }
            Proposal::Pause if self.turn() != Some(seat) => return Err(MoveError::NotYourTurn.into()),
            Proposal::Pause => vec![Event::Paused { seat }],
            Proposal::Rematch => self.start_game(self.starter_of(self.current.number + 1)),
        })
    }

    /// How many moves stay on the board if the holder of `mine` takes back their last one.
    fn moves_after_undo(&self, mine: SeatSet) -> Result<usize, Rejection> {
        let moves = self.current.position.moves();
        let own = moves.iter().rposition(|mark| mine.contains(mark.seat));
        let own = own.filter(|&own| own >= self.ruleset().start().len());
        let own = own.ok_or(Rejection::NotAllowed("You have no move to take back."))?;
        let mut choices_since = self.current.position.chosen().iter().filter(|it| it.moves > own);
        let is_answered = own + 1 < moves.len() || choices_since.any(|it| !mine.contains(it.seat));
        if mine == self.all_seats() {
            Ok(own)
        } else if is_answered && !self.is_only_person(mine) {
            Err(Rejection::NotAllowed("You can take a move back only before the next player moves."))
        } else if own < self.current.undo_floor {
            Err(Rejection::NotAllowed("Only one move can be taken back in a turn."))
        } else {
            Ok(own)
        }
    }

    /// The seat that moves first in game number `game`. It rotates by one seat with each game.
    fn starter_of(&self, game: u32) -> Seat {
        let steps = self.settings.first.index() + game as usize - 1;
        Seat::all().nth(steps % self.seats.len()).expect("a room has no more seats than the largest table")
    }
}
