//! Decisions about seats: joining, leaving, declining a challenge, and choosing a symbol.

use oxo_protocol::{PlayerId, Symbol};
use oxo_rules::{Position, Seat};

use super::command::EventsResult;
use super::event::{Proposal, Settings};
use super::{Ending, Event, Phase, PlayerKind, Rejection, Room, SeatHolder};
use crate::common::format::Format;

impl Room {
    pub(super) fn decide_join(&self, who: PlayerId, kind: PlayerKind, symbol: Option<&str>) -> EventsResult {
        if !self.seats_of(who).is_empty() {
            return Ok(Vec::new());
        }
        let free = self.all_seats() - self.seats_where(|_| true);
        let seat = free.first().ok_or(Rejection::RoomFull)?;
        if self.current.phase != Phase::Waiting {
            return Err(Rejection::GameOver);
        }
        if self.challenged().is_some_and(|challenged| challenged != who) {
            return Err(Rejection::Reserved);
        }
        if self.settings.rated && self.seat_holders().any(|(_, holder)| holder.kind != kind) {
            return Err(Rejection::RatedPersonAgainstBot);
        }
        let taken: Vec<_> = self.seat_holders().map(|(_, holder)| holder.symbol.clone()).collect();
        let symbol = self.settings.pick_symbol(symbol, &taken)?;
        let joined = Event::Joined { seat, holder: SeatHolder { player: who, symbol, kind } };
        let started = if free.len() == 1 { self.start_game(self.settings.first) } else { Vec::new() };
        Ok(std::iter::once(joined).chain(started).collect())
    }

    /// The events that start a game in this room, with `first` to place the first mark.
    pub(super) fn start_game(&self, first: Seat) -> Vec<Event> {
        Event::starting(&Position::new(self.ruleset().clone(), first))
    }

    /// Frees the player's seats if the game has not started. A challenger who leaves withdraws the challenge. After a
    /// game, leaving withdraws an offer of a rematch, and declines one that the player has accepted.
    pub(super) fn decide_leave(&self, who: PlayerId, format: Format) -> Vec<Event> {
        let (mine, what) = (self.seats_of(who), Proposal::Rematch);
        if let Some((offer, seat)) = self.current.offers.get(what).zip(mine.first()) {
            return match (mine.contains(offer.by), (offer.awaiting & mine).is_empty()) {
                (true, _) if format >= Format::V2 => vec![Event::Withdrawn { seat: offer.by, what }],
                (false, true) => vec![Event::Declined { seat, what }],
                _ => Vec::new(),
            };
        }
        let freed = self.seats_of(who).iter().filter(|_| self.current.phase == Phase::Waiting);
        let withdrawal = self.challenged().map(|_| Event::ended(None, Ending::Discarded));
        freed.map(|seat| withdrawal.clone().unwrap_or(Event::Left { seat })).collect()
    }

    pub(super) fn decide_decline_challenge(&self, who: PlayerId) -> EventsResult {
        match self.current.phase {
            _ if self.challenged() != Some(who) => Err(Rejection::NotAllowed("That room holds no challenge to you.")),
            Phase::Waiting => Ok(vec![Event::ended(None, Ending::Declined)]),
            Phase::Finished { why, .. } if why.is_void() => Ok(Vec::new()),
            _ => Err(Rejection::NotAllowed("You have accepted that challenge.")),
        }
    }
}

impl Settings {
    /// Validates the requested symbol, or picks the first free one if none was requested.
    pub(super) fn pick_symbol(&self, asked: Option<&str>, taken: &[Symbol]) -> Result<Symbol, Rejection> {
        let is_free = |symbol: &Symbol| !taken.iter().any(|other| other.same_as(symbol));
        let Some(asked) = asked else {
            // A room's own set has a symbol for every seat, so a room that has one never reaches the defaults.
            return self.symbols.iter().cloned().chain(Symbol::defaults()).find(is_free).ok_or(Rejection::RoomFull);
        };
        let asked: Symbol = asked.parse().map_err(Rejection::BadSymbol)?;
        if !self.symbols.is_empty() && !self.symbols.iter().any(|allowed| allowed.same_as(&asked)) {
            let set: Vec<_> = self.symbols.iter().map(Symbol::as_str).collect();
            Err(Rejection::SymbolNotInSet(set.join(" ")))
        } else if is_free(&asked) {
            Ok(asked)
        } else {
            Err(Rejection::SymbolTaken(asked))
        }
    }
}
