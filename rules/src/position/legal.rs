//! Which actions are legal in a position. Nothing here changes it.

use super::Position;
use crate::action::{Action, ActionError, LegalMove, Move, MoveError};
use crate::board::Coord;
use crate::opening::{Choice, Stage};
use crate::seat::Seat;

impl Position {
    /// Every legal action of the seat to move: its choices if one is due, or else its cells, row by row. It is empty
    /// only if the game is over.
    pub fn legal_actions(&self) -> Vec<Action> {
        if !self.is_move_due() {
            return self.choices().iter().copied().map(Action::Choose).collect();
        }
        let (rules, turn) = (self.ruleset.definition().rules, self.as_turn());
        match rules.confined_to(turn) {
            Some(cells) => cells.into_iter().map(Action::Place).collect(),
            None => self.board.empty_cells().filter(|&at| rules.check(turn, at).is_ok()).map(Action::Place).collect(),
        }
    }

    /// The choices from which the seat to move must pick. It is empty unless a choice is due.
    pub fn choices(&self) -> &'static [Choice] {
        if let Some(Stage::Choosing(_, choices)) = self.stage() { choices } else { &[] }
    }

    /// The only cells that may be played, row by row, if a move is due in a variant that confines it.
    pub fn confined_to(&self) -> Option<Vec<Coord>> {
        self.is_move_due().then(|| self.ruleset.definition().rules.confined_to(self.as_turn()))?
    }

    /// The empty cells that may not be played, row by row, if a move is due in a variant that has forbidden points.
    pub fn forbidden(&self) -> Option<Vec<Coord>> {
        self.is_move_due().then(|| self.ruleset.definition().rules.forbidden(self.as_turn()))?
    }

    /// Validates a move without making it. `row` and `col` may be untrusted input.
    pub fn check(&self, seat: Seat, row: i64, col: i64) -> Result<LegalMove, ActionError> {
        let (rows, columns) = (self.board.rows(), self.board.columns());
        let at = self.free_cell(seat, row, col).map_err(|error| match error {
            MoveError::OutOfBounds(_) if rows != columns => ActionError::OutsideRectangle { rows, columns },
            error => error.into(),
        })?;
        if !self.choices().is_empty() {
            return Err(ActionError::Rule("The opening rule asks you to choose before any other stone is placed."));
        }
        self.ruleset.definition().rules.check(self.as_turn(), at).map_err(ActionError::Rule)?;
        Ok(self.legal_move(at))
    }

    /// Validates a choice without making it.
    pub fn check_choice(&self, seat: Seat, choice: Choice) -> Result<(), ActionError> {
        self.require_turn(seat)?;
        match self.choices() {
            [] => Err(ActionError::Rule("There is nothing to choose now. It is your move.")),
            choices if choices.contains(&choice) => Ok(()),
            _ => Err(ActionError::Rule("The opening rule does not offer that choice now. Choose black or white.")),
        }
    }

    /// The next action of the ruleset's start, in a position from [`Self::before_start`] that is not through it yet.
    pub fn next_of_start(&self) -> Option<Action> {
        let at = *self.ruleset.start().get(self.moves.len())?;
        Some(self.choice_in_start().map_or(Action::Place(at), Action::Choose))
    }

    /// The choice that a start implies if it goes on while one is due. A start never settles the colours.
    pub(crate) fn choice_in_start(&self) -> Option<Choice> {
        (!self.choices().is_empty()).then_some(Choice::More)
    }

    /// The checks that every ruleset shares: it is the turn of `seat`, and the cell is on the board and empty.
    pub(crate) fn free_cell(&self, seat: Seat, row: i64, col: i64) -> Result<Coord, MoveError> {
        self.require_turn(seat)?;
        let at = self.board.coord(row, col).ok_or(MoveError::OutOfBounds(self.board.columns()))?;
        if self.board.get(at).is_some() { Err(MoveError::Occupied) } else { Ok(at) }
    }

    /// The move to a cell that has passed every check.
    pub(crate) fn legal_move(&self, at: Coord) -> LegalMove {
        let outcome = self.ruleset.definition().rules.outcome(self.as_turn(), at);
        LegalMove { mark: Move { seat: self.turn, row: at.row, col: at.col }, outcome }
    }

    fn require_turn(&self, seat: Seat) -> Result<(), MoveError> {
        if self.turn().ok_or(MoveError::GameOver)? == seat { Ok(()) } else { Err(MoveError::NotYourTurn) }
    }

    fn is_move_due(&self) -> bool {
        self.outcome.is_none() && self.choices().is_empty()
    }
}
