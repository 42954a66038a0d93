//! Picks the position of a game that makes the best puzzle.

use oxo_puzzles::Puzzle;
use oxo_rules::{Position, Preset};

use crate::prover::{OutOfNodes, Prover};
use crate::quota::Quota;
use crate::rating::Difficulty;
use crate::self_play::{WonPosition, won_positions};
use crate::solution;

/// The nodes for showing that there is no shorter win. A position that needs more would not be solved in time either.
const NODES_FOR_SHORTER_WINS: u64 = 1_500_000;
/// The further nodes for the solution. They bound the time that proving the collection takes, too.
const NODES_FOR_SOLUTION: u64 = 15_000_000;
const MAX_WINNING_FIRST_MOVES: usize = 2;
/// The fewest plausible wrong first moves. With fewer, the first move is forced or easy to guess.
const MIN_ALTERNATIVES: usize = 2;

/// Plays a game, and makes a puzzle from its first suitable position of a wanted length. That is its longest, as a rule.
pub(crate) fn puzzle_from_game(preset: Preset, seed: u64, quota: &Quota) -> Option<Puzzle> {
    won_positions(preset, seed).into_iter().find_map(|WonPosition { position, at_most }| {
        let wanted: Vec<_> = quota.wanted(position.side()).collect();
        // The engine's win is usually the shortest, so other positions are not worth a proof.
        wanted.contains(&at_most).then(|| puzzle_from_position(preset, &position, at_most, &wanted).ok()?)?
    })
}

fn puzzle_from_position(
    preset: Preset,
    position: &Position,
    at_most: u8,
    wanted: &[u8],
) -> Result<Option<Puzzle>, OutOfNodes> {
    let prover = &mut Prover::new(NODES_FOR_SHORTER_WINS);
    let win_in = prover.shortest_win(position, at_most - 1)?.unwrap_or(at_most);
    prover.add_nodes(NODES_FOR_SOLUTION);
    if !wanted.contains(&win_in)
        || !(1..=MAX_WINNING_FIRST_MOVES).contains(&prover.winning_moves(position, win_in)?.len())
    {
        return Ok(None);
    }
    let Some(solution) = solution::build(prover, position, win_in)? else { return Ok(None) };
    let difficulty = Difficulty::of(prover, position, win_in, &solution)?;
    let has_choice = difficulty.alternatives >= MIN_ALTERNATIVES;
    Ok(has_choice.then(|| Puzzle::new(preset, position, win_in, difficulty.rating(), solution)))
}
