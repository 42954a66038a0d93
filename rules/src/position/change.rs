//! The changes to a position: moves, choices, undo, redo and retiring.

use super::Position;
use crate::action::{Action, ActionError, Chosen, LegalMove, Move};
use crate::opening::Stage;
use crate::seat::Seat;

impl Position {
    /// Validates an action of the seat to move, and makes it. It clears the redo stack.
    pub fn apply(&mut self, action: Action) -> Result<(), ActionError> {
        match action {
            Action::Place(at) => self.play(self.check(self.turn, at.row.into(), at.col.into())?),
            Action::Choose(choice) => {
                self.check_choice(self.turn, choice)?;
                self.clear_redo();
                self.chosen.push(Chosen { seat: self.turn, choice, moves: self.moves.len() });
                self.follow_opening_rule();
            }
        }
        Ok(())
    }

    /// Makes a move that was checked in this position, and clears the redo stack.
    pub fn play(&mut self, legal: LegalMove) {
        self.clear_redo();
        self.place(legal);
    }

    /// Reverses the last [`Self::apply`], as a search does, and clears the redo stack. Returns `None` at the start.
    pub fn take_back(&mut self) -> Option<Action> {
        self.clear_redo();
        match self.pop_choice_past_start() {
            Some(chosen) => Some(Action::Choose(chosen.choice)),
            None => self.pop_move().map(|legal| Action::Place(legal.mark.at())),
        }
    }

    /// Takes back the last move, together with any choice that followed it, and puts them on the redo stack. Returns
    /// `None` if only starting moves are left.
    pub fn undo(&mut self) -> Option<Move> {
        if self.moves.len() <= self.unplayed_moves() {
            return None;
        }
        while let Some(chosen) = self.pop_choice_past_start() {
            self.undone_choices.push(chosen);
        }
        let legal = self.pop_move()?;
        self.undone.push(legal);
        Some(legal.mark)
    }

    /// Reverses the last [`Self::undo`].
    pub fn redo(&mut self) -> Option<Move> {
        let legal = self.undone.pop()?;
        self.place(legal);
        while let Some(chosen) = self.undone_choices.pop_if(|it| it.moves == self.moves.len()) {
            self.chosen.push(chosen);
            self.follow_opening_rule();
        }
        Some(legal.mark)
    }

    /// Takes `seat` out of the turn order, as when one of three players resigns. Its marks stay on the board.
    pub fn retire(&mut self, seat: Seat) {
        self.active = self.active - seat;
        self.clear_redo();
        self.skip_retired();
    }

    fn place(&mut self, LegalMove { mark, outcome }: LegalMove) {
        let owner = if self.ruleset.opening_rule().is_some() { self.side() } else { mark.seat };
        self.board.set(mark.at(), Some(owner));
        self.moves.push(mark);
        self.outcome = outcome;
        self.turn = self.next_seat(mark.seat);
        self.follow_opening_rule();
    }

    /// Removes the last action, if it is a choice that a player made.
    fn pop_choice_past_start(&mut self) -> Option<Chosen> {
        let moves = self.moves.len();
        let chosen = self.chosen.pop_if(|it| it.moves == moves && moves >= self.ruleset.start().len())?;
        self.follow_opening_rule();
        Some(chosen)
    }

    /// Removes the last move, unless it is a starting move.
    fn pop_move(&mut self) -> Option<LegalMove> {
        let is_past_start = self.moves.len() > self.unplayed_moves();
        let mark = self.moves.pop_if(|_| is_past_start)?;
        self.board.set(mark.at(), None);
        self.turn = mark.seat;
        self.skip_retired();
        Some(LegalMove { mark, outcome: self.outcome.take() })
    }

    /// Sets the turn as the opening rule says, and hands the stones to their new owners if the colours have changed.
    fn follow_opening_rule(&mut self) {
        let Some(stage) = self.stage() else { return };
        let black = if let Stage::Settled { black } = stage { self.seat_of(black) } else { self.first };
        if std::mem::replace(&mut self.black, black) != black {
            for (index, mark) in self.moves.iter().enumerate() {
                self.board.set(mark.at(), Some(self.owner_of_move(index)));
            }
        }
        self.turn = match stage {
            Stage::Placing(role) | Stage::Choosing(role, _) => self.seat_of(role),
            Stage::Settled { .. } => self.side(),
        };
    }

    fn clear_redo(&mut self) {
        self.undone.clear();
        self.undone_choices.clear();
    }

    fn skip_retired(&mut self) {
        if !self.active.contains(self.turn) {
            self.turn = self.next_seat(self.turn);
        }
    }
}
