//! Rebuilds a position from a list of moves or marks, such as one from a message or a file.

use super::Position;
use crate::action::{Action, ActionError, Chosen, Move, MoveError};
use crate::line::Line;
use crate::rules::Rules;
use crate::ruleset::Ruleset;
use crate::seat::Seat;

/// The error for a list of moves that breaks the rules.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("Move {} is illegal. {cause}", .index + 1)]
#[non_exhaustive]
pub struct ReplayError {
    /// The index of the move, counted from 0. For an illegal choice, it is that of the move which would follow.
    pub index: usize,
    /// The rule that it breaks.
    pub cause: ActionError,
}

impl Position {
    /// Replays a game's moves from the empty board, the starting moves included.
    ///
    /// A choice that is missing from `chosen` is worked out from who placed the moves after it. With three or more
    /// players the turn order is not enforced, because a seat may have retired. `turn` is the seat to move afterwards,
    /// which is needed only then, or if there is no move.
    pub fn replay(
        ruleset: Ruleset,
        moves: &[Move],
        chosen: &[Chosen],
        turn: Option<Seat>,
    ) -> Result<Self, ReplayError> {
        let first = moves.first().map(|mark| mark.seat).or(turn).unwrap_or(Seat::FIRST);
        if !ruleset.rules().seats().contains(first) {
            return Err(ReplayError { index: 0, cause: MoveError::NotYourTurn.into() });
        }
        Self::before_start(ruleset, first).replay_rest(moves, chosen)?.with_stated_turn(turn)
    }

    pub(super) fn with_stated_turn(mut self, turn: Option<Seat>) -> Result<Self, ReplayError> {
        if let Some(turn) = turn.filter(|_| self.has_free_turn_order()) {
            self.give_turn(turn).map_err(|error| ReplayError { index: self.moves.len(), cause: error.into() })?;
        }
        Ok(self)
    }

    /// Makes those of a game's moves and choices that are not made yet.
    pub(super) fn replay_rest(mut self, moves: &[Move], chosen: &[Chosen]) -> Result<Self, ReplayError> {
        loop {
            let index = self.moves.len();
            let fail = |cause| ReplayError { index, cause };
            if let Some(next) = chosen.get(self.chosen.len()).filter(|it| it.moves <= index) {
                self.check_choice(next.seat, next.choice).map_err(fail)?;
                self.apply(Action::Choose(next.choice)).map_err(fail)?;
                continue;
            }
            let Some(mark) = moves.get(index) else { return Ok(self) };
            match self.next_of_start() {
                Some(Action::Place(at)) if at != mark.at() => {
                    return Err(fail(ActionError::Rule("It differs from the starting position.")));
                }
                Some(choice @ Action::Choose(_)) => self.apply(choice).map_err(fail)?,
                None if !self.choices().is_empty() => return self.replay_with_any_choice(moves, chosen),
                _ => self.replay_move(*mark).map_err(fail)?,
            }
        }
    }

    /// Tries each choice that is due. If none fits the moves, the error is that of the one which fits the longest.
    fn replay_with_any_choice(self, moves: &[Move], chosen: &[Chosen]) -> Result<Self, ReplayError> {
        let attempts = self.legal_actions().into_iter().map(|choice| {
            let mut position = self.clone();
            position.apply(choice).expect("a legal action can be made");
            position.replay_rest(moves, chosen)
        });
        let progress =
            |attempt: &Result<Self, ReplayError>| attempt.as_ref().map_or_else(|it| it.index, |_| usize::MAX);
        attempts.rev().max_by_key(progress).expect("a choice is due")
    }

    fn replay_move(&mut self, mark: Move) -> Result<(), ActionError> {
        if self.has_free_turn_order() {
            self.give_turn(mark.seat)?;
        }
        self.play(self.check(mark.seat, mark.row.into(), mark.col.into())?);
        Ok(())
    }

    fn has_free_turn_order(&self) -> bool {
        self.ruleset.rules().players() > Rules::MIN_PLAYERS
    }

    pub(crate) fn give_turn(&mut self, seat: Seat) -> Result<(), MoveError> {
        self.turn =
            Some(seat).filter(|&seat| self.ruleset.rules().seats().contains(seat)).ok_or(MoveError::NotYourTurn)?;
        Ok(())
    }

    /// A plain position with these marks, in any order, and `turn` to move. Fails if the game is over.
    pub(crate) fn from_marks(rules: Rules, marks: &[Move], turn: Seat) -> Result<Self, MoveError> {
        let mut position = Self::new(rules.into(), Seat::FIRST);
        position.give_turn(turn)?;
        for &mark in marks {
            let at = position.free_cell(turn, mark.row.into(), mark.col.into())?;
            position.board.set(at, Some(mark.seat));
            position.moves.push(mark);
        }
        let wins = |mark: &Move| Line::completed_by(rules, &position.board, mark.seat, mark.at()).is_some();
        let is_over = marks.len() == position.board.area() || marks.iter().any(wins);
        if is_over { Err(MoveError::GameOver) } else { Ok(position) }
    }

    /// The same position under plain rules, if play goes on in the same way under those.
    pub(crate) fn as_plain(&self) -> Option<Self> {
        let is_plain = self.ruleset.variant().is_none() && self.are_sides_settled();
        let owned = |mark: &Move| Move { seat: self.board.get(mark.at()).unwrap_or(mark.seat), ..*mark };
        is_plain.then(|| Self {
            board: self.board.clone(),
            moves: self.moves.iter().map(owned).collect(),
            active: self.active,
            turn: self.turn,
            outcome: self.outcome,
            ..Self::new(self.ruleset.rules().into(), Seat::FIRST)
        })
    }
}
