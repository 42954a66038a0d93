//! How each event changes a room.

use oxo_protocol::{RoomId, Seq};
use oxo_rules::{Game, Rules, Seat};

use super::clocks::Clocks;
use super::event::{Proposal, Settings};
use super::offers::{Offers, Open};
use super::{Entry, Event, Phase, Receipt, Room, Round};
use crate::common::constants::RETURN_GRACE;
use crate::common::uptime::Uptime;

/// A stored event that cannot follow the ones before it.
#[derive(Clone, Copy, PartialEq, Debug, thiserror::Error)]
#[error("event {} does not fit the events before it", .0.0)]
pub(crate) struct BrokenLog(pub Seq);

impl Room {
    /// The room after these entries, or `None` if there are none.
    pub(crate) fn replay<'a>(id: RoomId, log: impl IntoIterator<Item = &'a Entry>) -> Result<Option<Self>, BrokenLog> {
        let mut log = log.into_iter();
        let Some(first) = log.next() else { return Ok(None) };
        let mut room = Self::created(id, &first.event).ok_or(BrokenLog(Seq(1)))?;
        log.try_for_each(|entry| room.apply(entry))?;
        Ok(Some(room))
    }

    fn created(id: RoomId, event: &Event) -> Option<Self> {
        let Event::Created(settings) = event else { return None };
        let (seq, players) = (Seq(1), settings.players.into());
        let round = Round::new(settings, 1, Phase::Waiting, settings.first)?;
        let (seats, score) = (vec![None; players], vec![0; players]);
        Some(Self {
            id,
            seq,
            changed: seq,
            settings: settings.clone(),
            seats,
            score,
            draws: 0,
            round,
            is_closed: false,
        })
    }

    /// After an error the room is in no defined state, and must be dropped.
    pub(crate) fn apply(&mut self, Entry { at, event }: &Entry) -> Result<(), BrokenLog> {
        self.seq = self.seq.next();
        self.run_clock_of(None, *at);
        self.change(event).ok_or(BrokenLog(self.seq))?;
        let on_turn = self.running_turn();
        self.run_clock_of(on_turn, *at);
        if event.moves_game_on() {
            self.changed = self.seq;
            self.round.offers.lapse();
            // Whoever paused may have meant to stay away, so another's `resume` must not expose them to a claim.
            self.round.expected_since = if self.is_resumed_for_another(event) { *at + RETURN_GRACE } else { *at };
        }
        Ok(())
    }

    /// Returns `None` if the event makes no sense here.
    fn change(&mut self, event: &Event) -> Option<()> {
        let moves = self.round.game.moves().len();
        match *event {
            Event::Created(_) => return None,
            Event::Joined { seat, ref holder } => *self.seats.get_mut(seat.index())? = Some(holder.clone()),
            Event::Left { seat } => *self.seats.get_mut(seat.index())? = None,
            Event::Offered { seat, what } => {
                let offer = Open { by: self.taken(seat)?, what, awaiting: self.consent_needed(seat, what) };
                self.round.offers.open(offer, moves);
            }
            Event::Accepted { seat, what } => self.round.offers.accept(what, self.seats_with(self.taken(seat)?)),
            Event::Declined { what, .. } => self.round.offers.close(what),
            Event::Started { first } => {
                let number = self.round.number + u32::from(self.round.phase != Phase::Waiting);
                self.round = Round::new(&self.settings, number, Phase::Playing, first)?;
            }
            Event::Moved { seat, row, col, seen } => {
                self.round.game.play(self.round.game.check(seat, row.into(), col.into()).ok()?);
                self.round.credit(seat, Receipt { seen: Some(seen), given: self.seq });
            }
            Event::Redone => {
                let seat = self.round.game.redo()?.seat;
                self.round.credit(seat, Receipt { seen: None, given: self.seq });
            }
            Event::Undone { remaining } => {
                (remaining..moves).try_for_each(|_| self.round.take_back())?;
                self.round.undo_floor = remaining + 1;
                self.round.offers.grant(Proposal::Undo);
            }
            Event::Paused { seat } => {
                self.round.phase = Phase::Paused { by: self.taken(seat)? };
                self.round.offers.grant(Proposal::Pause);
            }
            Event::Resumed { seat } => {
                let Phase::Paused { by } = self.round.phase else { return None };
                if !self.seats_with(by).contains(seat) {
                    self.round.offers.count_against(by, Proposal::Pause, moves);
                }
                self.round.phase = Phase::Playing;
            }
            Event::Closed => self.is_closed = true,
            Event::Retired { seat, .. } => self.round.game.retire(seat),
            Event::Ended { winner, why } => {
                self.round.phase = Phase::Finished { winner, why };
                match winner {
                    Some(seat) => *self.score.get_mut(seat.index())? += 1,
                    None => self.draws += u32::from(!why.is_void()),
                }
            }
        }
        Some(())
    }

    fn run_clock_of(&mut self, seat: Option<Seat>, at: Uptime) {
        self.round.clocks.iter_mut().for_each(|clocks| clocks.switch_to(seat, at));
    }

    fn is_resumed_for_another(&self, event: &Event) -> bool {
        let Event::Resumed { seat } = *event else { return false };
        self.turn().is_some_and(|turn| !self.seats_with(turn).contains(seat))
    }

    fn taken(&self, seat: Seat) -> Option<Seat> {
        self.seats.get(seat.index())?.as_ref().map(|_| seat)
    }
}

impl Event {
    /// Whether the event changes the board, the turn or the status.
    fn moves_game_on(&self) -> bool {
        use Event::{Accepted, Declined, Joined, Left, Offered};
        !matches!(self, Joined { .. } | Left { .. } | Offered { .. } | Accepted { .. } | Declined { .. })
    }
}

impl Round {
    /// For the move that `seat` has just made.
    fn credit(&mut self, seat: Seat, receipt: Receipt) {
        self.receipts.push(receipt);
        self.clocks.iter_mut().for_each(|clocks| clocks.credit_move(seat));
    }

    fn take_back(&mut self) -> Option<()> {
        let seat = self.game.undo()?.seat;
        self.receipts.pop();
        self.clocks.iter_mut().for_each(|clocks| clocks.take_back_increment(seat));
        Some(())
    }

    fn new(settings: &Settings, number: u32, phase: Phase, first: Seat) -> Option<Self> {
        let rules = Rules::new(settings.size.into(), settings.k.into(), settings.players.into()).ok()?;
        let rules = rules.with_exact(settings.exact).with_early_draw(settings.early_draw);
        rules.seats().contains(first).then(|| Self {
            number,
            phase,
            game: Game::new(rules, first),
            receipts: Vec::new(),
            clocks: settings.clock.map(|control| Clocks::new(control, settings.players)),
            offers: Offers::default(),
            undo_floor: 0,
            expected_since: Uptime::default(),
        })
    }
}
