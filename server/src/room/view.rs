//! A room and its events as the wire shows them.

use oxo_protocol::{self as wire, Clock, EndReason, Occupant, OfferKind, OpenOffer, PlayerId, RoomEvent, State};
use oxo_rules::{Coord, Outcome};

use super::event::{Ending, Proposal};
use super::offers::Open;
use super::{Entry, Event, Phase, Room, Sitter};
use crate::uptime::Uptime;

/// Knows what the players of a room are called today.
pub(crate) trait Names {
    fn occupant(&self, sitter: &Sitter) -> Occupant;
}

impl Room {
    /// The room as `viewer` sees it at `now`.
    pub(crate) fn state(&self, viewer: Option<PlayerId>, names: &impl Names, now: Uptime) -> State {
        let (round, game) = (&self.round, &self.round.game);
        let mut state = State::empty(self.id, game.rules());
        state.seq = self.seq;
        state.game = round.number;
        state.you = viewer.into_iter().flat_map(|viewer| self.seats_of(viewer).iter()).collect();
        state.status = self.status();
        state.seats = self.seats.iter().map(|seat| seat.as_ref().map(|sitter| names.occupant(sitter))).collect();
        state.moves = game.moves().to_vec();
        state.turn = self.turn();
        if let Phase::Finished { winner, why } = round.phase {
            (state.winner, state.reason, state.line) = (winner, Some(why.into()), self.winning_line());
        }
        state.score.clone_from(&self.score);
        state.draws = self.draws;
        state.retired = (self.all_seats() - game.active()).iter().collect();
        state.offers = round.offers.all().iter().map(|&offer| offer.into()).collect();
        state.undone = game.undone().len();
        state.clock = self.settings.clock.map(|control| Clock {
            initial_ms: control.initial_ms.cast_signed(),
            increment_ms: control.increment_ms.cast_signed(),
        });
        state.clocks = self.clocks(now);
        state.clocks_at = self.settings.clock.map(|_| now.0);
        state.listed = self.settings.listed;
        state.symbols.clone_from(&self.settings.symbols);
        state
    }

    /// The wire's form of the entry that was applied last. Nobody is there to be told of a room's creation.
    pub(crate) fn announce(&self, entry: &Entry, names: &impl Names) -> Option<RoomEvent> {
        let turn = self.turn();
        let event = match entry.event {
            Event::Created(_) => return None,
            Event::Joined { seat, ref sitter } => wire::Event::Joined { seat, occupant: names.occupant(sitter) },
            Event::Left { seat } => wire::Event::Left { seat },
            Event::Started { first } => wire::Event::Started { game: self.round.number, turn: first },
            Event::Moved { .. } | Event::Redone => {
                let (mark, redo) = (self.round.game.moves().last()?, entry.event == Event::Redone);
                wire::Event::Moved { seat: mark.seat, row: mark.row, col: mark.col, turn, redo }
            }
            Event::Offered { what, .. } => wire::Event::Offered(self.round.offers.get(what)?.into()),
            Event::Accepted { seat, what } => {
                let OpenOffer { what, awaiting, .. } = self.round.offers.get(what)?.into();
                wire::Event::Accepted { seat, what, awaiting }
            }
            Event::Declined { seat, what } => wire::Event::Declined { seat, what: what.into() },
            Event::Undone { remaining } => wire::Event::Undone { moves: remaining, turn: turn? },
            Event::Paused { seat } => wire::Event::Paused { seat },
            Event::Resumed { seat } => wire::Event::Resumed { seat },
            Event::Retired { seat, why } => wire::Event::Retired { seat, turn: turn?, reason: why.into() },
            Event::Ended { winner, why } => {
                wire::Event::Ended { winner, reason: why.into(), line: self.winning_line() }
            }
        };
        let clocks_at = self.settings.clock.map(|_| entry.at.0);
        Some(RoomEvent { event, room: self.id, seq: self.seq, clocks: self.clocks(entry.at), clocks_at })
    }

    fn clocks(&self, now: Uptime) -> Vec<u64> {
        self.round.clocks.as_ref().map(|clocks| clocks.read(now)).unwrap_or_default()
    }

    fn winning_line(&self) -> Vec<Coord> {
        match self.round.game.outcome() {
            Some(Outcome::Won(_, line)) => line.cells().collect(),
            _ => Vec::new(),
        }
    }
}

impl From<Open> for OpenOffer {
    fn from(offer: Open) -> Self {
        Self { seat: offer.by, what: offer.what.into(), awaiting: offer.awaiting.iter().collect() }
    }
}

impl From<Proposal> for OfferKind {
    fn from(what: Proposal) -> Self {
        match what {
            Proposal::Draw => Self::Draw,
            Proposal::Undo => Self::Undo,
            Proposal::Redo => Self::Redo,
            Proposal::Pause => Self::Pause,
            Proposal::Rematch => Self::Rematch,
        }
    }
}

impl From<OfferKind> for Proposal {
    fn from(what: OfferKind) -> Self {
        match what {
            OfferKind::Draw => Self::Draw,
            OfferKind::Undo => Self::Undo,
            OfferKind::Redo => Self::Redo,
            OfferKind::Pause => Self::Pause,
            OfferKind::Rematch => Self::Rematch,
        }
    }
}

impl From<Ending> for EndReason {
    fn from(why: Ending) -> Self {
        match why {
            Ending::Line => Self::Line,
            Ending::Full => Self::Full,
            Ending::Blocked => Self::Blocked,
            Ending::Resigned => Self::Resigned,
            Ending::Timeout => Self::Timeout,
            Ending::Agreed => Self::Agreed,
            Ending::Abandoned => Self::Abandoned,
            Ending::Discarded => Self::Discarded,
        }
    }
}
