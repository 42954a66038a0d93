//! The client's copy of a room's state, which it updates by applying the room's events.

use oxo_protocol::{Event, PlayerId, RoomEvent, State, Status};
use oxo_rules::{Move, Seat};

/// A copy of a room's state, as one player sees it.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Mirror {
    state: State,
    me: PlayerId,
}

/// The error for an event that does not follow from the copy's state. The client must fetch a fresh state.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("an event was missed")]
pub struct Gap;

impl Mirror {
    /// Starts from a `state` that was sent to `me`.
    pub fn new(state: State, me: PlayerId) -> Self {
        Self { state, me }
    }

    /// The room's state after the last event that was applied.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Applies the room's next event.
    pub fn apply(&mut self, event: &RoomEvent) -> Result<(), Gap> {
        let RoomEvent { seq, clocks, clocks_at_ms, clock_waits_ms, barred, .. } = event;
        if *seq != self.state.seq.next() {
            return Err(Gap);
        }
        self.apply_event(event).ok_or(Gap)?;
        self.state.seq = *seq;
        self.state.clocks.clone_from(clocks);
        self.state.clocks_at_ms = *clocks_at_ms;
        self.state.clock_waits_ms = *clock_waits_ms;
        self.state.barred.clone_from(barred);
        Ok(())
    }

    /// Returns `None` if the event does not fit the state.
    fn apply_event(&mut self, event: &RoomEvent) -> Option<()> {
        let state = &mut self.state;
        match event.event {
            Event::Joined { seat, ref occupant } => *state.seats.get_mut(seat.index())? = Some(occupant.clone()),
            Event::Left { seat } => *state.seats.get_mut(seat.index())? = None,
            Event::Offered(ref offer) => state.offers.push(offer.clone()),
            Event::Accepted { what, ref awaiting, .. } => {
                state.offers.iter_mut().find(|offer| offer.what == what)?.awaiting.clone_from(awaiting);
            }
            Event::Declined { what, .. } => state.offers.retain(|offer| offer.what != what),
            _ => return self.change_position(event),
        }
        let is_mine = |&seat: &Seat| self.state.occupant(seat).is_some_and(|occupant| occupant.who.player == self.me);
        self.state.you = Seat::all().filter(is_mine).collect();
        Some(())
    }

    /// Applies an event that changes the board, the turn or the status. Each of these cancels all open offers.
    fn change_position(&mut self, event: &RoomEvent) -> Option<()> {
        let state = &mut self.state;
        match event.event {
            Event::Started { game, turn } => {
                state.game = game;
                state.status = Status::Playing;
                state.turn = Some(turn);
                state.winner = None;
                (state.reason, state.detail) = (None, None);
                state.undone = 0;
                state.moves.clear();
                state.line.clear();
                state.retired.clear();
            }
            Event::Moved { seat, row, col, turn, redo } => {
                state.moves.push(Move { seat, row, col });
                state.turn = turn;
                state.undone = if redo { state.undone.saturating_sub(1) } else { 0 };
            }
            Event::Chose { turn, .. } => (state.turn, state.undone) = (Some(turn), 0),
            Event::Undone { moves, turn } => {
                state.undone += state.moves.len().checked_sub(moves)?;
                state.moves.truncate(moves);
                state.turn = Some(turn);
            }
            Event::Paused { .. } => state.status = Status::Paused,
            Event::Resumed { .. } => state.status = Status::Playing,
            Event::Retired { seat, turn, .. } => {
                state.retired.push(seat);
                state.retired.sort();
                state.turn = Some(turn);
                state.undone = 0;
            }
            Event::Ended { winner, reason, ref line } => {
                state.status = Status::Finished;
                state.turn = None;
                state.winner = winner;
                (state.reason, state.detail) = (Some(reason), event.detail.clone());
                state.line.clone_from(line);
                match winner {
                    Some(seat) => *state.score.get_mut(seat.index())? += 1,
                    None => state.draws += u32::from(!state.is_void()),
                }
            }
            Event::Closed => state.closed = true,
            _ => return Some(()),
        }
        state.offers.clear();
        state.playable.clone_from(&event.playable);
        Some(())
    }
}
