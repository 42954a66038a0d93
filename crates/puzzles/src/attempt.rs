//! Judging a solver's moves.

use oxo_rules::{Coord, Position};

use crate::puzzle::{Puzzle, play};

/// How a puzzle stands after some moves of the solver.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// The position after the accepted moves and their defences. A wrong move is not in it.
    pub position: Position,
    /// Whether the puzzle is solved, failed or neither.
    pub progress: Progress,
    /// A main line from `position` to the win: the moves of both sides, the solver's first. It is empty after the win.
    pub rest: Vec<Coord>,
}

/// The verdict on a solver's moves.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Progress {
    /// Every move so far wins in time, and the solver is to move again.
    Playing,
    /// The last move won the game.
    Solved,
    /// A move does not win in time, is illegal, or comes after the win.
    Wrong,
}

impl Puzzle {
    /// Judges the solver's own `moves`, and answers each with its defence. It stops at the first wrong one.
    pub fn attempt(&self, moves: &[Coord]) -> Attempt {
        let (mut position, mut solution) = (self.position(), self.solution());
        for &at in moves {
            let Some(accepted) = solution.moves.iter().find(|winning| winning.at == at) else {
                return Attempt { position, progress: Progress::Wrong, rest: solution.main_line() };
            };
            play(&mut position, accepted.cells());
            solution = &accepted.then;
        }
        let progress = if solution.moves.is_empty() { Progress::Solved } else { Progress::Playing };
        Attempt { position, progress, rest: solution.main_line() }
    }
}
