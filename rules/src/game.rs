//! A game of plain K in a row, for programs that play no variant.

use crate::action::{LegalMove, Move, MoveError, Outcome};
use crate::board::Board;
use crate::position::Position;
use crate::rules::Rules;
use crate::seat::{Seat, SeatSet};

/// One game of plain K in a row: the board, the moves that led to it, and the seat to move. It is a [`Position`] with no
/// variant, opening rule or starting moves.
///
/// A move takes two steps. [`Self::check`] validates it and changes nothing, and [`Self::play`] applies it.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Game(Position);

impl Game {
    /// Starts a game on an empty board, with `first` to move.
    ///
    /// # Panics
    ///
    /// Panics if the rules have no seat `first`.
    pub fn new(rules: Rules, first: Seat) -> Self {
        Self::from_moves(rules, &[], first).unwrap_or_else(|_| panic!("{first:?} is not at this table"))
    }

    /// Replays `moves` in order, and gives the turn to `turn`. The turn order is not enforced, because a seat may have
    /// retired along the way.
    pub fn from_moves(rules: Rules, moves: &[Move], turn: Seat) -> Result<Self, MoveError> {
        let mut game = Self(Position::new(rules.into(), Seat::FIRST));
        for mark in moves {
            game.0.give_turn(mark.seat)?;
            game.play(game.check(mark.seat, mark.row.into(), mark.col.into())?);
        }
        game.0.give_turn(turn)?;
        Ok(game)
    }

    /// Sets up a position from `marks`, whose order does not matter, with `turn` to move. Fails if the game is over.
    pub fn from_position(rules: Rules, marks: &[Move], turn: Seat) -> Result<Self, MoveError> {
        Position::from_marks(rules, marks, turn).map(Self)
    }

    /// The plain game that plays on exactly as `position` does, in which each move has the seat that owns its mark.
    /// Returns `None` if the position has a variant, or its colours are not settled yet.
    pub fn of(position: &Position) -> Option<Self> {
        position.as_plain().map(Self)
    }

    /// The rules that the game is played by.
    pub fn rules(&self) -> Rules {
        self.0.ruleset().rules()
    }

    /// The current board.
    pub fn board(&self) -> &Board {
        self.0.board()
    }

    /// The moves on the board, oldest first. Undone moves are not included.
    pub fn moves(&self) -> &[Move] {
        self.0.moves()
    }

    /// The seats that have not retired.
    pub fn active(&self) -> SeatSet {
        self.0.active()
    }

    /// The seat to move, or `None` if the game is over.
    pub fn turn(&self) -> Option<Seat> {
        self.0.turn()
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    /// The redo stack: the moves that were undone, with the next one to redo last.
    pub fn undone(&self) -> &[LegalMove] {
        self.0.undone()
    }

    /// Validates a move without making it. `row` and `col` may be untrusted input.
    pub fn check(&self, seat: Seat, row: i64, col: i64) -> Result<LegalMove, MoveError> {
        self.0.free_cell(seat, row, col).map(|at| self.0.legal_move(at))
    }

    /// Makes a move that was checked in this position, and clears the redo stack.
    pub fn play(&mut self, legal: LegalMove) {
        self.0.play(legal);
    }

    /// Takes back the last move, in constant time.
    pub fn undo(&mut self) -> Option<Move> {
        self.0.undo()
    }

    /// Makes the last undone move again, in constant time.
    pub fn redo(&mut self) -> Option<Move> {
        self.0.redo()
    }

    /// Takes `seat` out of the turn order, as when one of three players resigns. Its marks stay on the board.
    pub fn retire(&mut self, seat: Seat) {
        self.0.retire(seat);
    }
}

impl From<Game> for Position {
    fn from(game: Game) -> Self {
        game.0
    }
}
