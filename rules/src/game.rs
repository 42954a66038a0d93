//! The state of one game, with move validation, turn order, the result, undo and redo.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::board::{Board, Coord};
use crate::line::Line;
use crate::rules::Rules;
use crate::seat::{Seat, SeatSet};

/// A move: one seat's mark on one cell.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    /// The seat that made the move.
    pub seat: Seat,
    /// The row of the mark, counted from 0 at the top.
    pub row: u8,
    /// The column of the mark, counted from 0 at the left.
    pub col: u8,
}

impl Move {
    /// The cell that holds the mark.
    pub fn at(self) -> Coord {
        Coord { row: self.row, col: self.col }
    }
}

/// A move that [`Game::check`] has validated, with its outcome. It is valid only in the position that it was checked
/// in.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct LegalMove {
    mark: Move,
    outcome: Option<Outcome>,
}

impl LegalMove {
    /// The move itself.
    pub fn mark(self) -> Move {
        self.mark
    }

    /// The outcome of the game, if this move ends it.
    pub fn outcome(self) -> Option<Outcome> {
        self.outcome
    }
}

/// How a game ended on the board.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outcome {
    /// The seat won by completing the line.
    Won(Seat, Line),
    /// The game is drawn because the board is full.
    Full,
    /// The game is drawn because nobody can complete a line. See [`Rules::with_early_draw`].
    Blocked,
}

/// The reason why a move is illegal.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub enum MoveError {
    /// The game has already ended.
    #[error("The game is over.")]
    GameOver,
    /// It is another seat's turn.
    #[error("It is not your turn.")]
    NotYourTurn,
    /// The cell is outside the board, whose size the variant holds.
    #[error("Cell is out of bounds: rows and columns go from 0 to {}.", .0 - 1)]
    OutOfBounds(u8),
    /// The cell already holds a mark.
    #[error("Cell is already occupied.")]
    Occupied,
}

/// One game: the board, the moves that led to it, and the seat to move.
///
/// A move takes two steps. [`Self::check`] validates it and changes nothing, and [`Self::play`] applies it.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Game {
    rules: Rules,
    board: Board,
    moves: Vec<Move>,
    undone: Vec<LegalMove>,
    active: SeatSet,
    turn: Seat,
    outcome: Option<Outcome>,
}

impl Game {
    /// Starts a game on an empty board, with `first` to move.
    ///
    /// # Panics
    ///
    /// Panics if the rules have no seat `first`.
    pub fn new(rules: Rules, first: Seat) -> Self {
        assert!(rules.seats().contains(first), "{first:?} is not at this table");
        let (board, active) = (Board::new(rules.size()), rules.seats());
        Self { rules, board, moves: Vec::new(), undone: Vec::new(), active, turn: first, outcome: None }
    }

    /// Replays `moves` in order, and gives the turn to `turn`. The turn order is not enforced, because a seat may have
    /// retired along the way.
    pub fn from_moves(rules: Rules, moves: &[Move], turn: Seat) -> Result<Self, MoveError> {
        let seated = |seat| rules.seats().contains(seat).then_some(seat).ok_or(MoveError::NotYourTurn);
        let mut game = Self::new(rules, Seat::FIRST);
        for mark in moves {
            game.turn = seated(mark.seat)?;
            game.play(game.check(mark.seat, mark.row.into(), mark.col.into())?);
        }
        game.turn = seated(turn)?;
        Ok(game)
    }

    /// Sets up a position from `marks`, whose order does not matter, with `turn` to move. Fails if the game is over.
    pub fn from_position(rules: Rules, marks: &[Move], turn: Seat) -> Result<Self, MoveError> {
        let mut game = Self::from_moves(rules, &[], turn)?;
        for &mark in marks {
            let at = game.board.coord(mark.row.into(), mark.col.into()).ok_or(MoveError::OutOfBounds(rules.size()))?;
            if game.board.get(at).is_some() {
                return Err(MoveError::Occupied);
            }
            game.board.set(at, Some(mark.seat));
            game.moves.push(mark);
        }
        let wins = |mark: &Move| Line::completed_by(rules, &game.board, mark.seat, mark.at()).is_some();
        if marks.len() == game.board.area() || marks.iter().any(wins) { Err(MoveError::GameOver) } else { Ok(game) }
    }

    /// The rules that the game is played by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The current board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The moves on the board, oldest first. Undone moves are not included.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The seats that have not retired.
    pub fn active(&self) -> SeatSet {
        self.active
    }

    /// The seat to move, or `None` if the game is over.
    pub fn turn(&self) -> Option<Seat> {
        self.outcome.is_none().then_some(self.turn)
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The redo stack: the moves that were undone, with the next one to redo last.
    pub fn undone(&self) -> &[LegalMove] {
        &self.undone
    }

    /// Validates a move without making it. `row` and `col` may be untrusted input.
    pub fn check(&self, seat: Seat, row: i64, col: i64) -> Result<LegalMove, MoveError> {
        if self.turn().ok_or(MoveError::GameOver)? != seat {
            return Err(MoveError::NotYourTurn);
        }
        let at = self.board.coord(row, col).ok_or(MoveError::OutOfBounds(self.rules.size()))?;
        if self.board.get(at).is_some() {
            return Err(MoveError::Occupied);
        }
        Ok(LegalMove { mark: Move { seat, row: at.row, col: at.col }, outcome: self.outcome_after(at) })
    }

    /// Makes a move that was checked in this position, and clears the redo stack.
    pub fn play(&mut self, legal: LegalMove) {
        self.undone.clear();
        self.place(legal);
    }

    /// Takes back the last move, in constant time.
    pub fn undo(&mut self) -> Option<Move> {
        let mark = self.moves.pop()?;
        self.board.set(mark.at(), None);
        self.undone.push(LegalMove { mark, outcome: self.outcome.take() });
        self.turn = mark.seat;
        self.skip_retired();
        Some(mark)
    }

    /// Makes the last undone move again, in constant time.
    pub fn redo(&mut self) -> Option<Move> {
        let legal = self.undone.pop()?;
        self.place(legal);
        Some(legal.mark)
    }

    /// Takes `seat` out of the turn order, as when one of three players resigns. Its marks stay on the board.
    pub fn retire(&mut self, seat: Seat) {
        self.active = self.active - seat;
        self.undone.clear();
        self.skip_retired();
    }

    fn place(&mut self, LegalMove { mark, outcome }: LegalMove) {
        self.board.set(mark.at(), Some(mark.seat));
        self.moves.push(mark);
        self.outcome = outcome;
        self.turn = self.next_seat(mark.seat);
    }

    fn skip_retired(&mut self) {
        if !self.active.contains(self.turn) {
            self.turn = self.next_seat(self.turn);
        }
    }

    fn next_seat(&self, seat: Seat) -> Seat {
        self.active.after(seat).unwrap_or(seat)
    }

    /// The outcome if the seat to move plays at `at`.
    fn outcome_after(&self, at: Coord) -> Option<Outcome> {
        let empty = self.board.area() - self.moves.len() - 1;
        if let Some(line) = Line::completed_by(self.rules, &self.board, self.turn, at) {
            Some(Outcome::Won(self.turn, line))
        } else if empty == 0 {
            Some(Outcome::Full)
        } else {
            (self.rules.early_draw() && !self.can_be_won_after(at, empty)).then_some(Outcome::Blocked)
        }
    }

    /// Whether, after a move at `at`, some seat still has an unblocked line and enough turns left to fill it.
    fn can_be_won_after(&self, at: Coord, empty: usize) -> bool {
        let mut board = self.board.clone();
        board.set(at, Some(self.turn));
        self.active.round_from(self.next_seat(self.turn)).enumerate().any(|(turns_before, seat)| {
            let turns = empty.saturating_sub(turns_before).div_ceil(self.active.len());
            Line::all(self.rules, &board)
                .any(|line| line.marks_needed(self.rules, &board, seat).is_some_and(|needed| needed <= turns))
        })
    }
}
