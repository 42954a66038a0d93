//! One puzzle.

use oxo_rules::{Action, Coord, Move, Position, Preset, Seat};

use crate::id::id_of;
use crate::solution::Solution;

/// A position in which the side to move, the solver, can force a win. `Display` writes its line of a collection.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Puzzle {
    id: String,
    preset: Preset,
    pub(crate) moves: Vec<Coord>,
    win_in: u8,
    rating: i32,
    solution: Solution,
}

impl Puzzle {
    /// The games that have puzzles.
    pub const PRESETS: &[Preset] = &[Preset::Five, Preset::Renju, Preset::Gravity, Preset::Ultimate];

    /// Assembles a puzzle, and checks nothing. `position` must have been played from the empty board of `preset` with
    /// the first seat starting, and the moves of `solution` must be legal in it.
    #[doc(hidden)]
    pub fn new(preset: Preset, position: &Position, win_in: u8, rating: i32, solution: Solution) -> Self {
        let moves = position.moves().iter().copied().map(Move::at).collect();
        Self { id: id_of(preset, position), preset, moves, win_in, rating, solution }
    }

    /// Six lower-case letters and digits. They depend only on the position, so they outlast a remade collection.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The game, which is one of [`Self::PRESETS`].
    pub fn preset(&self) -> Preset {
        self.preset
    }

    /// The position, with the moves that led to it. The solver is to move.
    pub fn position(&self) -> Position {
        let mut position = Position::new(self.preset.ruleset(), Seat::FIRST);
        play(&mut position, self.moves.iter().copied());
        position
    }

    /// The number of the solver's own moves in the shortest forced win.
    pub fn win_in(&self) -> u8 {
        self.win_in
    }

    /// An estimate of the difficulty, from 600 to 2400. It comes from a formula, given in `docs/puzzles.md`, and not
    /// from players' results.
    pub fn rating(&self) -> i32 {
        self.rating
    }

    /// Every way to win in time.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }
}

/// Plays moves of a puzzle, which were checked when it was read.
pub(crate) fn play(position: &mut Position, moves: impl Iterator<Item = Coord>) {
    for at in moves {
        position.apply(Action::Place(at)).expect("a puzzle's moves are legal");
    }
}
