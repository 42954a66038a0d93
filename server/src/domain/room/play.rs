//! Decisions about the course of a game: moves, choices, resigning, resuming and adjudications.

use oxo_protocol::{PlayerId, Seq};
use oxo_rules::{Action as BoardAction, Choice, LegalMove, Outcome, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use super::command::EventsResult;
use super::event::Ending;
use super::{Action, Event, Phase, Rejection, Room};

/// An end to a game that the server imposes, on behalf of a tournament.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Adjudication {
    Forfeit(PlayerId, Ending),
    Cancel,
}

impl Room {
    pub(super) fn decide_move(&self, mine: SeatSet, seen: Seq, row: i64, col: i64) -> EventsResult {
        let seat = self.require_own_turn(mine)?;
        let legal = self.current.position.check(seat, row, col)?;
        Ok(events_for_move(Event::of_action(seat, BoardAction::Place(legal.mark().at()), seen), legal))
    }

    pub(super) fn decide_choice(&self, mine: SeatSet, seen: Seq, choice: Choice) -> EventsResult {
        let seat = self.require_own_turn(mine)?;
        self.current.position.check_choice(seat, choice)?;
        Ok(vec![Event::Chose { seat, choice, seen }])
    }

    /// Recognises a resent move or choice. Returns the `seq` of its original `ok`, provided that it was not undone.
    pub(super) fn seq_of_resent_move(&self, mine: SeatSet, seen: Seq, action: Action) -> Option<Seq> {
        let position = &self.current.position;
        let resent = match action {
            Action::Move { row, col } => BoardAction::Place(position.board().coord(row, col)?),
            Action::Choose(choice) => BoardAction::Choose(choice),
            _ => return None,
        };
        let ((seat, _), receipt) = position.history().zip(&self.current.receipts).find(|((_, it), _)| *it == resent)?;
        (mine.contains(seat) && receipt.seen == Some(seen)).then_some(receipt.ok_seq)
    }

    pub(super) fn decide_resign(&self, mine: SeatSet) -> EventsResult {
        self.require_under_way()?;
        Ok(vec![self.forfeit(self.acting_seat(mine)?, Ending::Resigned)])
    }

    pub(super) fn decide_resume(&self, mine: SeatSet) -> EventsResult {
        self.require_under_way()?;
        match self.current.phase {
            Phase::Paused { .. } => Ok(vec![Event::Resumed { seat: self.acting_seat(mine)? }]),
            _ => Err(Rejection::NotAllowed("The game is not paused.")),
        }
    }

    pub(super) fn decide_discard(&self, mine: SeatSet) -> EventsResult {
        if matches!(self.current.phase, Phase::Finished { .. }) {
            Err(Rejection::GameOver)
        } else if self.is_only_person(mine) {
            Ok(vec![Event::ended(None, Ending::Discarded)])
        } else {
            Err(Rejection::NotAllowed("A game with another player in it cannot be discarded. You can resign."))
        }
    }

    /// The events with which the operator closes the room. An unfinished game is cancelled.
    pub(crate) fn decide_closure(&self) -> Vec<Event> {
        let is_over = matches!(self.current.phase, Phase::Finished { .. });
        let cancellation = (!is_over).then_some(Event::ended(None, Ending::Cancelled));
        cancellation.into_iter().chain((!self.is_closed).then_some(Event::Closed)).collect()
    }

    /// Returns `None` if the adjudication does not apply, as when the game is over or the player is already out.
    pub(crate) fn decide_adjudication(&self, adjudication: Adjudication) -> Option<Event> {
        match adjudication {
            _ if matches!(self.current.phase, Phase::Finished { .. }) => None,
            // Otherwise an organiser who was losing a rated game could escape by cancelling the tournament.
            Adjudication::Cancel if self.settings.rated && self.has_everyone_moved() => None,
            Adjudication::Cancel => Some(Event::ended(None, Ending::Cancelled)),
            Adjudication::Forfeit(player, why) => {
                let seat = (self.seats_of(player) & self.current.position.active()).first();
                seat.filter(|_| self.is_under_way()).map(|seat| self.forfeit(seat, why))
            }
        }
    }

    /// The event that takes `seat` out of the game. If only one seat remains, the game ends and that seat wins.
    pub(super) fn forfeit(&self, seat: Seat, why: Ending) -> Event {
        match self.current.position.active() - seat {
            rest if rest.len() == 1 => Event::ended(rest.first(), why),
            _ => Event::Retired { seat, why },
        }
    }
}

/// The event that places the move `legal`, followed by `Ended` if the move finishes the game.
pub(super) fn events_for_move(placing: Event, legal: LegalMove) -> Vec<Event> {
    let ending = legal.outcome().map(winner_and_reason).map(|(winner, why)| Event::ended(winner, why));
    std::iter::once(placing).chain(ending).collect()
}

pub(super) fn winner_and_reason(outcome: Outcome) -> (Option<Seat>, Ending) {
    match outcome {
        Outcome::Won(seat, _) => (Some(seat), Ending::Line),
        Outcome::Full => (None, Ending::Full),
        Outcome::Blocked => (None, Ending::Blocked),
    }
}
