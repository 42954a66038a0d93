//! Estimates a puzzle's difficulty. The weights are a guess, and are not fitted to players' results.

use oxo_puzzles::Solution;
use oxo_rules::{Coord, Position};

use crate::prover::{OutOfNodes, Prover, after, legal_moves};

const LOWEST: i32 = 600;
const HIGHEST: i32 = 2400;
const PER_FURTHER_MOVE: i32 = 130;
const PER_QUIET_MOVE: i32 = 90;
/// The points for each alternative, for each move of the win up to [`MAX_ALTERNATIVE_DEPTH`].
const PER_ALTERNATIVE: i32 = 5;
const MAX_ALTERNATIVE_DEPTH: i32 = 4;
const MAX_ALTERNATIVES: usize = 15;
/// The distance from one of the solver's marks within which a move is plausible, where any cell may be played.
const NEARBY: u8 = 1;

/// What makes a puzzle hard.
pub(crate) struct Difficulty {
    win_in: u8,
    /// The solver's moves in the main line that do not threaten to win at once.
    quiet_moves: usize,
    /// The wrong first moves that are plausible: they do not lose at once, and on 15×15 touch a stone of the solver's.
    pub(crate) alternatives: usize,
}

impl Difficulty {
    pub(crate) fn of(
        prover: &mut Prover,
        position: &Position,
        win_in: u8,
        solution: &Solution,
    ) -> Result<Self, OutOfNodes> {
        let mut alternatives = 0;
        for at in legal_moves(position).filter(|&at| solution.moves.iter().all(|winning| winning.at != at)) {
            alternatives += usize::from(is_nearby(position, at) && !prover.wins_within(&after(position, at), 1)?);
        }
        let (mut quiet_moves, mut position) = (0, position.clone());
        for &[at, defence] in solution.main_line().as_chunks().0 {
            let attacked = after(&position, at);
            quiet_moves += usize::from(!threatens_to_win(prover, &attacked)?);
            position = after(&attacked, defence);
        }
        Ok(Self { win_in, quiet_moves, alternatives })
    }

    pub(crate) fn rating(&self) -> i32 {
        let win_in = i32::from(self.win_in);
        let length = PER_FURTHER_MOVE * (win_in - 1) + PER_QUIET_MOVE * self.quiet_moves as i32;
        let choice =
            PER_ALTERNATIVE * self.alternatives.min(MAX_ALTERNATIVES) as i32 * win_in.min(MAX_ALTERNATIVE_DEPTH);
        (LOWEST + length + choice).min(HIGHEST)
    }
}

fn is_nearby(position: &Position, at: Coord) -> bool {
    let mut own = position.moves().iter().filter(|mark| mark.seat == position.side());
    position.confined_to().is_some() || own.any(|it| it.row.abs_diff(at.row).max(it.col.abs_diff(at.col)) <= NEARBY)
}

/// Whether some reply of the side to move lets the other side win at once.
fn threatens_to_win(prover: &mut Prover, position: &Position) -> Result<bool, OutOfNodes> {
    for at in legal_moves(position) {
        if prover.wins_within(&after(position, at), 1)? {
            return Ok(true);
        }
    }
    Ok(false)
}
