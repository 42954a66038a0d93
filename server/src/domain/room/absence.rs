//! Decisions about a player who does not move: a loss on time, a claim by the others, or calling the game off.
//!
//! Somebody who was never shown a game cannot lose it, except in a tournament, where they have entered to play.

use std::time::Duration;

use oxo_protocol::PlayerId;
use oxo_rules::SeatSet;

use super::command::EventsResult;
use super::{DecisionContext, Ending, Event, Rejection, Room, TimeControl};
use crate::common::constants::{RETURN_GRACE, SLOW_CLOCK};
use crate::common::uptime::Uptime;

const CALLED_OFF: Event = Event::ended(None, Ending::Cancelled);

impl Room {
    /// The event that ends the present turn, if its deadline has passed by `now`.
    pub(crate) fn decide_timeout(&self, now: Uptime, is_online: impl Fn(PlayerId) -> bool) -> Option<Event> {
        self.next_deadline().filter(|&deadline| deadline <= now)?;
        let (seat, moved) = (self.turn()?, self.seats_that_moved());
        if self.tournament().is_some() && !moved.contains(seat) {
            // If the first to move does not come, the other has had no turn in which to show that they did.
            // In a game of format 1 nobody is waited for, so there everyone counts as shown and that proves nothing.
            let has_opened = |other| moved.contains(other) || self.has_been_shown(other) && !self.has_been_shown(seat);
            let has_come = self
                .seat_holders()
                .any(|(other, holder)| other != seat && (has_opened(other) || is_online(holder.player)));
            let why = Ending::NoShow;
            return Some(if has_come { self.forfeit(seat, why) } else { Event::ended(None, why) });
        }
        Some(match (self.has_been_shown(seat), moved.contains(seat)) {
            (true, _) => self.forfeit(seat, Ending::Timeout),
            // Otherwise a player could escape a loss by agreeing to a pause and never coming back.
            (false, true) => self.forfeit(seat, Ending::Abandoned),
            (false, false) => CALLED_OFF,
        })
    }

    pub(super) fn decide_claim(&self, mine: SeatSet, context: DecisionContext) -> EventsResult {
        let turn = self.require_playing()?;
        if self.acting_seat(mine)? == turn {
            return Err(Rejection::NotAllowed("It is your own turn."));
        }
        if self.has_slow_clock() {
            return Err(Rejection::NotAllowed("With hours on the clock, only the clock can end the game."));
        }
        let claim_time = context.claim_time.ok_or(Rejection::NotAllowed("The player to move is still here."))?;
        let knows_of_game = self.has_been_shown(turn) || self.seats_that_moved().contains(turn);
        match claim_time.millis_after(context.now) {
            0 if knows_of_game || self.tournament().is_some() => Ok(vec![self.forfeit(turn, Ending::Abandoned)]),
            0 => Ok(vec![CALLED_OFF]),
            left => Err(Rejection::ClaimTooEarly { seconds: left.div_ceil(1000) }),
        }
    }

    /// The time from which the others may claim against the player to move, who has been away since `gone`. It is
    /// `None` if the game is not running, or cannot be claimed.
    pub(crate) fn claim_time(&self, gone: Uptime, wait: Duration) -> Option<Uptime> {
        let seat = self.running_turn().filter(|_| !self.has_slow_clock())?;
        // A player who went away during a pause may have meant to stay away.
        let is_unaware =
            self.current.is_resumed_by_another || !self.has_been_shown(seat) && self.seats_that_moved().contains(seat);
        let counts_from = self.current.turn_began + if is_unaware { RETURN_GRACE } else { Duration::ZERO };
        Some((gone.max(counts_from) + wait).max(self.reconnect_deadline(seat).unwrap_or_default()))
    }

    /// The event that ends a game in which only computer opponents are left, for when nobody is watching it.
    pub(crate) fn decide_unwatched(&self) -> Option<Event> {
        let has_nobody =
            self.is_under_way() && (self.current.position.active() & self.seats_that_can_be_absent()).is_empty();
        has_nobody.then_some(Event::ended(None, Ending::Abandoned))
    }

    pub(crate) fn has_slow_clock(&self) -> bool {
        let left = self.current.clocks.as_ref().and_then(|clocks| clocks.time_for_turn());
        self.settings.clock.is_some_and(TimeControl::is_slow) || left.is_some_and(|left| left >= SLOW_CLOCK)
    }
}

impl TimeControl {
    /// Whether the players have so long that they cannot be expected to stay connected.
    pub(crate) fn is_slow(self) -> bool {
        Duration::from_millis(self.initial_ms + self.increment_ms) >= SLOW_CLOCK
    }
}
