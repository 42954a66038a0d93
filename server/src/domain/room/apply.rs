//! Applies events to a room. This is the only code that changes a game, in live play and in a replay alike.

use oxo_protocol::{RoomId, Seq};
use oxo_rules::{Action, Position, Seat};

use super::clocks::Clocks;
use super::event::{Proposal, Settings};
use super::offer_tracker::{OfferTracker, PendingOffer};
use super::{ClockHold, CurrentGame, Entry, Event, MoveReceipt, Phase, Room};
use crate::common::uptime::Uptime;

/// The error for a corrupt log. It holds the sequence number of the first event that cannot be applied.
#[derive(Clone, Copy, PartialEq, Debug, thiserror::Error)]
#[error("event {} does not fit the events before it", .0.0)]
pub(crate) struct BrokenLog(pub Seq);

impl Room {
    /// Rebuilds a room from its log. Returns `None` if the log is empty.
    pub(crate) fn replay<'a>(id: RoomId, log: impl IntoIterator<Item = &'a Entry>) -> Result<Option<Self>, BrokenLog> {
        let mut log = log.into_iter();
        let Some(first) = log.next() else { return Ok(None) };
        let mut room = Self::from_first_event(id, &first.event).ok_or(BrokenLog(Seq(1)))?;
        log.try_for_each(|entry| room.apply(entry))?;
        Ok(Some(room))
    }

    fn from_first_event(id: RoomId, event: &Event) -> Option<Self> {
        let Event::Created(settings) = event else { return None };
        let (seq, players) = (Seq(1), settings.players.into());
        let current = CurrentGame::new(settings, 1, Phase::Waiting, settings.first)?;
        let (seats, score) = (vec![None; players], vec![0; players]);
        Some(Self {
            id,
            seq,
            last_change: seq,
            last_starts: [seq; 2],
            settings: settings.clone(),
            seats,
            score,
            draws: 0,
            current,
            is_closed: false,
        })
    }

    /// Applies the next entry of the log. After an error the room may be half updated, and must be dropped.
    pub(crate) fn apply(&mut self, &Entry { at, refund_ms, ref event }: &Entry) -> Result<(), BrokenLog> {
        self.seq = self.seq.next();
        if !event.advances_game() {
            return self.apply_event(event, 0).ok_or(BrokenLog(self.seq));
        }
        self.current.clocks.iter_mut().for_each(|clocks| clocks.stop(at, refund_ms));
        let spent_ms = at.millis_after(self.current.turn_began).saturating_sub(refund_ms);
        self.apply_event(event, spent_ms.try_into().unwrap_or(u32::MAX)).ok_or(BrokenLog(self.seq))?;
        self.last_change = self.seq;
        self.current.is_resumed_by_another = self.is_resumed_for_another(event);
        self.current.begin_turn(self.running_turn(), at);
        Ok(())
    }

    /// Returns `None` if the event is impossible in the current state. `spent_ms` is the length of the turn that it ends.
    fn apply_event(&mut self, event: &Event, spent_ms: u32) -> Option<()> {
        let moves = self.current.position.moves().len();
        match *event {
            Event::Created(_) => return None,
            Event::Joined { seat, ref holder } => *self.seats.get_mut(seat.index())? = Some(holder.clone()),
            Event::Left { seat } => *self.seats.get_mut(seat.index())? = None,
            Event::Offered { seat, what } => {
                let offer =
                    PendingOffer { by: self.if_occupied(seat)?, what, awaiting: self.consent_needed(seat, what) };
                self.current.offers.add(offer, moves);
            }
            Event::Accepted { seat, what } => {
                self.current.offers.record_consent(what, self.seats_of_holder(self.if_occupied(seat)?))
            }
            Event::Declined { what, .. } => self.current.offers.remove(what),
            Event::Withdrawn { what, .. } => self.current.offers.withdraw(what),
            Event::Started { first } => {
                let number = self.current.number + u32::from(self.current.phase != Phase::Waiting);
                self.current = CurrentGame::new(&self.settings, number, Phase::Playing, first)?;
                self.last_starts = [self.last_starts[1], self.seq];
            }
            Event::Moved { seat, row, col, seen } => {
                self.current.position.play(self.current.position.check(seat, row.into(), col.into()).ok()?);
                self.current.record_move(seat, MoveReceipt { seen: Some(seen), ok_seq: self.seq, spent_ms });
            }
            Event::Chose { seat, choice, seen } => {
                self.current.position.check_choice(seat, choice).ok()?;
                self.current.position.apply(Action::Choose(choice)).ok()?;
                self.current.record_choice(seat, MoveReceipt { seen: Some(seen), ok_seq: self.seq, spent_ms });
            }
            Event::Redone => {
                let (seat, receipt) =
                    (self.current.position.redo()?.seat, MoveReceipt { seen: None, ok_seq: self.seq, spent_ms });
                self.current.record_move(seat, receipt);
                self.current.receipts.resize(self.current.history_len(), receipt);
            }
            Event::Undone { remaining, restores_clocks } => {
                (remaining..moves).try_for_each(|_| self.current.undo_move(restores_clocks))?;
                self.current.undo_floor = remaining + 1;
                self.current.offers.exempt_from_limit(Proposal::Undo);
            }
            Event::Paused { seat } => {
                self.current.phase = Phase::Paused { by: self.if_occupied(seat)? };
                self.current.offers.exempt_from_limit(Proposal::Pause);
            }
            Event::Resumed { seat } => {
                let Phase::Paused { by } = self.current.phase else { return None };
                if !self.seats_of_holder(by).contains(seat) {
                    self.current.offers.count_towards_limit(by, Proposal::Pause, moves);
                }
                self.current.phase = Phase::Playing;
            }
            Event::Closed => self.is_closed = true,
            Event::Retired { seat, .. } => self.current.position.retire(seat),
            Event::Ended { winner, why, ref detail } => {
                self.current.detail.clone_from(detail);
                self.current.phase = Phase::Finished { winner, why };
                match winner {
                    Some(seat) => *self.score.get_mut(seat.index())? += 1,
                    // A forfeit with no winner is one by every player who was left.
                    None => self.draws += u32::from(!why.is_void() && !why.is_forfeit()),
                }
            }
        }
        Some(())
    }

    /// Whether the event resumes the game and comes from a player other than the one to move.
    fn is_resumed_for_another(&self, event: &Event) -> bool {
        let Event::Resumed { seat } = *event else { return false };
        self.turn().is_some_and(|turn| !self.seats_of_holder(turn).contains(seat))
    }

    fn if_occupied(&self, seat: Seat) -> Option<Seat> {
        self.seats.get(seat.index())?.as_ref().map(|_| seat)
    }
}

impl Event {
    /// Whether the event changes the board, the turn or the status.
    pub(crate) fn advances_game(&self) -> bool {
        use Event::{Accepted, Declined, Joined, Left, Offered, Withdrawn};
        !matches!(
            self,
            Joined { .. } | Left { .. } | Offered { .. } | Accepted { .. } | Declined { .. } | Withdrawn { .. }
        )
    }
}

impl CurrentGame {
    /// Starts the turn of `seat`. With `None` the game is paused or over, and waits for nobody.
    pub(super) fn begin_turn(&mut self, seat: Option<Seat>, at: Uptime) {
        self.turn_began = at;
        self.offers.clear_pending();
        match seat {
            Some(seat) => {
                self.clocks.iter_mut().for_each(|clocks| clocks.start(seat, at));
                self.hold.next_turn(at);
            }
            None => self.hold = ClockHold::default(),
        }
    }

    /// Keeps the receipt for the move that `seat` has just made, and credits the move to its clock.
    fn record_move(&mut self, seat: Seat, receipt: MoveReceipt) {
        self.receipts.push(receipt);
        if self.position.moves().len() > self.position.ruleset().start().len() {
            self.clocks.iter_mut().for_each(|clocks| clocks.credit_move(seat));
        }
    }

    /// Like [`Self::record_move`], for a choice. What the start has done earns no time.
    fn record_choice(&mut self, seat: Seat, receipt: MoveReceipt) {
        self.receipts.push(receipt);
        if self.position.next_of_start().is_none() {
            self.clocks.iter_mut().for_each(|clocks| clocks.credit_choice(seat));
        }
    }

    /// The number of moves and choices in the position.
    fn history_len(&self) -> usize {
        self.position.moves().len() + self.position.chosen().len()
    }

    fn undo_move(&mut self, restores_clocks: bool) -> Option<()> {
        let seat = self.position.undo()?.seat;
        self.receipts.truncate(self.history_len());
        match &mut self.clocks {
            Some(clocks) if restores_clocks => clocks.restore_before_move(),
            Some(clocks) => clocks.take_back_increment(seat),
            None => {}
        }
        Some(())
    }

    pub(super) fn new(settings: &Settings, number: u32, phase: Phase, first: Seat) -> Option<Self> {
        let ruleset = settings.ruleset().ok().filter(|it| it.rules().players() == settings.players)?;
        ruleset.rules().seats().contains(first).then(|| Self {
            number,
            phase,
            detail: None,
            position: Position::before_start(ruleset, first),
            receipts: Vec::new(),
            clocks: settings.clock.map(|control| Clocks::new(control, settings.players)),
            offers: OfferTracker::default(),
            undo_floor: 0,
            turn_began: Uptime::default(),
            is_resumed_by_another: false,
            hold: ClockHold::default(),
        })
    }
}
