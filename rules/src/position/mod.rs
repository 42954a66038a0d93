//! A game in progress under any ruleset.
//!
//! This file holds the state and says how the game stands. `legal` says what may be done, `change` does it, `replay`
//! rebuilds a position from its moves, and `set_up` builds one from stones in no order.

mod change;
mod legal;
mod replay;
mod set_up;

pub use replay::ReplayError;

use crate::action::{Action, Chosen, LegalMove, Move, Outcome};
use crate::board::Board;
use crate::opening::{Role, Stage};
use crate::ruleset::Ruleset;
use crate::seat::{Seat, SeatSet};
use crate::variant::{Region, Turn};

/// One game under a [`Ruleset`]: whose turn it is, which actions are legal, what each does, and how the game stands.
///
/// A move's `seat` is who placed the mark, and the board holds who owns it. The two differ only under an opening rule.
/// Until that has settled the colours, the board gives the black stones to the starter.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Position {
    ruleset: Ruleset,
    /// The starter, from whom an opening rule counts.
    first: Seat,
    /// The seat that owns the first mark on the board.
    black: Seat,
    board: Board,
    moves: Vec<Move>,
    /// How many of the first `moves` were set up, and not played.
    setup_stones: usize,
    chosen: Vec<Chosen>,
    /// The redo stack, with the next move to redo last, and the choices that were undone with those moves.
    undone: Vec<LegalMove>,
    undone_choices: Vec<Chosen>,
    active: SeatSet,
    turn: Seat,
    outcome: Option<Outcome>,
}

impl Position {
    /// Starts a game in which `first` places the first mark. The ruleset's starting moves are made at once.
    ///
    /// # Panics
    ///
    /// Panics if the ruleset has no seat `first`.
    pub fn new(ruleset: Ruleset, first: Seat) -> Self {
        let mut position = Self::before_start(ruleset, first);
        while let Some(action) = position.next_of_start() {
            position.apply(action).expect("a ruleset's starting moves are legal");
        }
        position
    }

    /// Like [`Self::new`], but the board is empty. It is for a caller that makes the starting moves one by one.
    pub fn before_start(ruleset: Ruleset, first: Seat) -> Self {
        let active = ruleset.rules().seats();
        assert!(active.contains(first), "{first:?} is not at this table");
        Self {
            board: Board::new(ruleset.rows(), ruleset.rules().size()),
            ruleset,
            first,
            black: first,
            moves: Vec::new(),
            setup_stones: 0,
            chosen: Vec::new(),
            undone: Vec::new(),
            undone_choices: Vec::new(),
            active,
            turn: first,
            outcome: None,
        }
    }

    /// The ruleset that the game is played by.
    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// The seat that placed, or will place, the first mark.
    pub fn first(&self) -> Seat {
        self.moves.first().map_or(self.turn, |mark| mark.seat)
    }

    /// The current board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The moves on the board, oldest first. The starting moves are included, and undone moves are not.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// How many of the first moves no player made: those of the ruleset's start, or the stones that were set up.
    pub fn unplayed_moves(&self) -> usize {
        self.ruleset.start().len().max(self.setup_stones)
    }

    /// The choices that were made under the opening rule, oldest first.
    pub fn chosen(&self) -> &[Chosen] {
        &self.chosen
    }

    /// The moves and the choices together, oldest first, each with the seat that made it.
    pub fn history(&self) -> impl Iterator<Item = (Seat, Action)> {
        (1..).zip(&self.moves).flat_map(|(count, mark)| {
            let choices = self.chosen.iter().filter(move |it| it.moves == count);
            let choices = choices.map(|it| (it.seat, Action::Choose(it.choice)));
            std::iter::once((mark.seat, Action::Place(mark.at()))).chain(choices)
        })
    }

    /// How many entries of [`Self::history`] belong to the ruleset's start, and so were made by no player.
    pub fn actions_of_start(&self) -> usize {
        let moves = self.ruleset.start().len();
        moves.min(self.moves.len()) + self.chosen.iter().filter(|it| it.moves < moves).count()
    }

    /// The redo stack: the moves that were undone, with the next one to redo last.
    pub fn undone(&self) -> &[LegalMove] {
        &self.undone
    }

    /// The seats that have not retired.
    pub fn active(&self) -> SeatSet {
        self.active
    }

    /// The seat that must move or choose, or `None` if the game is over.
    pub fn turn(&self) -> Option<Seat> {
        self.outcome.is_none().then_some(self.turn)
    }

    /// The seat that the board will show on the next mark. It differs from [`Self::turn`] only during an opening.
    pub fn side(&self) -> Seat {
        if self.ruleset.opening_rule().is_some() { self.owner_of_move(self.moves.len()) } else { self.turn }
    }

    /// The seat that holds Black. It is `None` until the opening rule has settled that, and in a game without colours.
    pub fn black(&self) -> Option<Seat> {
        (self.ruleset.has_colours() && self.are_sides_settled()).then_some(self.black)
    }

    /// Whether it is known which marks are whose. That is always so without an opening rule.
    pub fn are_sides_settled(&self) -> bool {
        matches!(self.stage(), None | Some(Stage::Settled { .. }))
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The parts of the board that are decided and take no more marks.
    pub fn regions(&self) -> Vec<Region> {
        self.ruleset.definition().rules.regions(self.as_turn())
    }

    fn as_turn(&self) -> Turn<'_> {
        let Self { ruleset, board, moves, black, active, .. } = self;
        Turn { rules: ruleset.rules(), board, moves, side: self.side(), black: *black, active: *active }
    }

    fn stage(&self) -> Option<Stage> {
        let rule = self.ruleset.opening_rule()?;
        Some(rule.stage(self.moves.len(), self.chosen.iter().map(|it| it.choice)))
    }

    fn seat_of(&self, role: Role) -> Seat {
        if role == Role::Starter { self.first } else { self.next_seat(self.first) }
    }

    /// Under an opening rule, the seat that owns the mark with this index in the moves.
    fn owner_of_move(&self, index: usize) -> Seat {
        if index.is_multiple_of(2) { self.black } else { self.next_seat(self.black) }
    }

    fn next_seat(&self, seat: Seat) -> Seat {
        self.active.after(seat).unwrap_or(seat)
    }
}
