//! Converts a room and its stored events to the protocol's types, which clients receive.

use oxo_protocol::{
    self as wire, BarredOffer, Clock, EndReason, Handle, HasRuleset, Occupant, OfferKind, OpenOffer, Playable,
    PlayerId, RoomEvent, State,
};
use oxo_rules::{Action, Coord, Outcome, Seat};

use super::event::{Ending, Proposal, TimeControl};
use super::offer_tracker::PendingOffer;
use super::{Entry, Event, Phase, Rejection, Room, SeatHolder};
use crate::common::uptime::Uptime;

/// Resolves the player ids in a room to the players' current names.
pub(crate) trait NameLookup {
    fn occupant(&self, seat: Seat, holder: &SeatHolder) -> Occupant;
    fn handle(&self, player: PlayerId) -> Handle;

    fn occupants(&self, seats: &[Option<SeatHolder>]) -> Vec<Option<Occupant>> {
        Seat::all().zip(seats).map(|(seat, holder)| Some(self.occupant(seat, holder.as_ref()?))).collect()
    }
}

impl Room {
    /// A snapshot of the room for `viewer`, with the clocks as they read at `now`.
    pub(crate) fn state(&self, viewer: Option<PlayerId>, names: &impl NameLookup, now: Uptime) -> State {
        let (current, position) = (&self.current, &self.current.position);
        let mut state = State::empty(self.id, self.ruleset().rules()).with_ruleset(self.ruleset());
        state.seq = self.seq;
        state.game = current.number;
        state.you = viewer.into_iter().flat_map(|viewer| self.seats_of(viewer).iter()).collect();
        state.status = self.status();
        state.seats = names.occupants(&self.seats);
        state.moves = position.moves().to_vec();
        state.turn = self.turn();
        if let Phase::Finished { winner, why } = current.phase {
            (state.winner, state.reason, state.line) = (winner, Some(why.into()), self.winning_line());
        }
        state.detail.clone_from(&current.detail);
        state.score.clone_from(&self.score);
        state.draws = self.draws;
        state.retired = (self.all_seats() - position.active()).iter().collect();
        state.offers = current.offers.pending().iter().map(|&offer| offer.into()).collect();
        state.undone = position.undone().len();
        state.clock = self.settings.clock.map(Clock::from);
        state.clocks = self.clocks(now);
        state.clocks_at_ms = self.settings.clock.map(|_| now.0);
        state.clock_waits_ms = self.clock_waits_ms(now);
        state.barred = self.barred();
        state.hints = self.settings.hints;
        state.listed = self.settings.listed;
        state.symbols.clone_from(&self.settings.symbols);
        state.rated = self.settings.rated;
        state.challenged = self.settings.challenged.map(|player| names.handle(player));
        state.tournament = self.settings.tournament;
        state.playable = self.playable();
        state.closed = self.is_closed;
        state
    }

    /// Like [`Self::state`], for a replay. A finished game of a tournament also has the time of each move.
    pub(crate) fn record(&self, viewer: Option<PlayerId>, names: &impl NameLookup, now: Uptime) -> State {
        let mut state = self.state(viewer, names, now);
        if self.tournament().is_some() && !self.is_under_way() {
            let actions = self.current.position.history().zip(&self.current.receipts);
            let moves = actions.filter(|((_, action), _)| matches!(action, Action::Place(_)));
            state.times_ms = moves.map(|(_, receipt)| receipt.spent_ms).collect();
        }
        state
    }

    /// The message that tells clients of `entry`, which must be the entry applied last. `Created` has none, because
    /// nobody is subscribed to a room yet when it is created.
    pub(crate) fn wire_event(&self, entry: &Entry, names: &impl NameLookup) -> Option<RoomEvent> {
        let turn = self.turn();
        let event = match entry.event {
            Event::Created(_) => return None,
            Event::Joined { seat, ref holder } => wire::Event::Joined { seat, occupant: names.occupant(seat, holder) },
            Event::Closed => wire::Event::Closed,
            Event::Left { seat } => wire::Event::Left { seat },
            Event::Started { first } => wire::Event::Started { game: self.current.number, turn: first },
            Event::Moved { .. } | Event::Redone => {
                let (mark, redo) = (self.current.position.moves().last()?, entry.event == Event::Redone);
                wire::Event::Moved { seat: mark.seat, row: mark.row, col: mark.col, turn, redo }
            }
            Event::Chose { seat, choice, .. } => wire::Event::Chose { seat, choice, turn: turn? },
            Event::Offered { what, .. } => wire::Event::Offered(self.current.offers.get(what)?.into()),
            Event::Accepted { seat, what } => {
                let OpenOffer { what, awaiting, .. } = self.current.offers.get(what)?.into();
                wire::Event::Accepted { seat, what, awaiting }
            }
            // Clients of the first release know no other event that closes an offer and changes nothing else.
            Event::Declined { seat, what } | Event::Withdrawn { seat, what } => {
                wire::Event::Declined { seat, what: what.into() }
            }
            Event::Undone { remaining, .. } => wire::Event::Undone { moves: remaining, turn: turn? },
            Event::Paused { seat } => wire::Event::Paused { seat },
            Event::Resumed { seat } => wire::Event::Resumed { seat },
            Event::Retired { seat, why } => wire::Event::Retired { seat, turn: turn?, reason: why.into() },
            Event::Ended { winner, why, .. } => {
                wire::Event::Ended { winner, reason: why.into(), line: self.winning_line() }
            }
        };
        let mut message = RoomEvent::new(event, self.id, self.seq);
        (message.clocks, message.clocks_at_ms) = (self.clocks(entry.at), self.settings.clock.map(|_| entry.at.0));
        (message.clock_waits_ms, message.barred) = (self.clock_waits_ms(entry.at), self.barred());
        message.withdrawn = matches!(entry.event, Event::Withdrawn { .. });
        if let Event::Ended { detail, .. } = &entry.event {
            message.detail.clone_from(detail);
        }
        if entry.event.advances_game() {
            message.playable = self.playable();
        }
        Some(message)
    }

    fn playable(&self) -> Playable {
        Playable::of(&self.current.position, self.is_under_way())
    }

    fn clocks(&self, now: Uptime) -> Vec<u64> {
        self.current.clocks.as_ref().map(|clocks| clocks.read(now, self.excused_ms(now))).unwrap_or_default()
    }

    fn clock_waits_ms(&self, now: Uptime) -> Option<u64> {
        self.clock_waits_until(now).map(|end| end.millis_after(now))
    }

    fn barred(&self) -> Vec<BarredOffer> {
        self.barred_offers().into_iter().map(|(seat, what)| BarredOffer::new(seat, what.into())).collect()
    }

    fn winning_line(&self) -> Vec<Coord> {
        match self.current.position.outcome() {
            Some(Outcome::Won(_, line)) => line.cells().collect(),
            _ => Vec::new(),
        }
    }
}

impl From<TimeControl> for Clock {
    fn from(control: TimeControl) -> Self {
        let mut clock = Self::new(control.initial_ms.cast_signed(), control.increment_ms.cast_signed());
        clock.per_move = control.per_move;
        clock
    }
}

impl From<PendingOffer> for OpenOffer {
    fn from(offer: PendingOffer) -> Self {
        Self::new(offer.by, offer.what.into(), offer.awaiting.iter().collect())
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

impl Proposal {
    pub(crate) fn of(what: OfferKind) -> Result<Self, Rejection> {
        Ok(match what {
            OfferKind::Draw => Self::Draw,
            OfferKind::Undo => Self::Undo,
            OfferKind::Redo => Self::Redo,
            OfferKind::Pause => Self::Pause,
            OfferKind::Rematch => Self::Rematch,
            _ => return Err(Rejection::NotAllowed("This server knows no such offer.")),
        })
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
            Ending::Declined => Self::Declined,
            Ending::Cancelled => Self::Cancelled,
            Ending::NoShow => Self::NoShow,
            Ending::Illegal => Self::Illegal,
            Ending::Removed => Self::Removed,
            Ending::Crashed => Self::Crashed,
        }
    }
}

impl Ending {
    /// Whether the game was called off, and so counts for nothing.
    pub(crate) fn is_void(self) -> bool {
        EndReason::from(self).is_void()
    }

    /// Whether the loser failed to play, as opposed to losing on the board or resigning.
    pub(crate) fn is_forfeit(self) -> bool {
        EndReason::from(self).is_forfeit()
    }
}
