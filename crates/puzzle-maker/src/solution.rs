//! Builds a puzzle's tree of winning moves and longest defences.

use oxo_puzzles::{Solution, WinningMove};
use oxo_rules::{Coord, Position};

use crate::prover::{OutOfNodes, Prover, after, legal_moves};

/// The most winning moves in a tree. It keeps the collection small, and a solution narrow enough to be a puzzle.
const MAX_TREE_MOVES: usize = 48;

/// The tree for a position whose shortest win takes exactly `win_in` moves, or `None` if it is too large.
pub(crate) fn build(prover: &mut Prover, position: &Position, win_in: u8) -> Result<Option<Solution>, OutOfNodes> {
    Builder { prover, moves_left: MAX_TREE_MOVES }.solution(position, win_in)
}

struct Builder<'a> {
    prover: &'a mut Prover,
    /// How many more winning moves the tree may hold.
    moves_left: usize,
}

impl Builder<'_> {
    fn solution(&mut self, position: &Position, win_in: u8) -> Result<Option<Solution>, OutOfNodes> {
        let winning = self.prover.winning_moves(position, win_in)?;
        let Some(moves_left) = self.moves_left.checked_sub(winning.len()) else { return Ok(None) };
        self.moves_left = moves_left;
        let mut moves = Vec::new();
        for at in winning {
            let mut winning = WinningMove { at, defence: None, then: Solution::default() };
            if win_in > 1 {
                let attacked = after(position, at);
                let defence = self.defence(&attacked, win_in - 1)?;
                let Some(then) = self.solution(&after(&attacked, defence), win_in - 1)? else { return Ok(None) };
                (winning.defence, winning.then) = (Some(defence), then);
            }
            moves.push(winning);
        }
        Ok(Some(Solution { moves }))
    }

    /// A defence after which the solver needs all of `win_in` moves. Where many hold out as long, most look like giving
    /// up, so it takes the block that leaves the fewest winning moves, or failing that the cell nearest to the attack.
    fn defence(&mut self, position: &Position, win_in: u8) -> Result<Coord, OutOfNodes> {
        let mut longest = Vec::new();
        for at in legal_moves(position) {
            if !self.prover.wins_within(&after(position, at), win_in - 1)? {
                longest.push(at);
            }
        }
        let attack = position.moves().last().expect("the solver has moved");
        let distance = |at: &&Coord| at.row.abs_diff(attack.row) + at.col.abs_diff(attack.col);
        let nearest = *longest.iter().min_by_key(distance).expect("the win would be shorter if no defence held out");
        if longest.len() == 1 {
            return Ok(nearest);
        }
        let wins = self.prover.winning_moves(&after(position, nearest), win_in)?;
        let mut blocks = Vec::new();
        for at in longest.into_iter().filter(|at| wins.contains(at)) {
            blocks.push((self.prover.winning_moves(&after(position, at), win_in)?.len(), at));
        }
        Ok(blocks.into_iter().min().filter(|&(left, _)| left <= wins.len()).map_or(nearest, |(_, at)| at))
    }
}
