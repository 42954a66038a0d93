//! Picks the position of a game that makes the best puzzle.

use oxo_puzzles::Puzzle;
use oxo_rules::{Position, Preset};

use crate::prover::{OutOfNodes, Prover};
use crate::quota::Quota;
use crate::rating::Difficulty;
use crate::self_play::{WonPosition, won_positions};
use crate::solution;

/// The nodes that one position may take. It bounds the time that proving the collection takes, too.
const NODES_PER_POSITION: u64 = 6_000_000;
const MAX_WINNING_FIRST_MOVES: usize = 2;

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
    let prover = &mut Prover::new(NODES_PER_POSITION);
    let Some(win_in) = prover.shortest_win(position, at_most)?.filter(|it| wanted.contains(it)) else {
        return Ok(None);
    };
    if prover.winning_moves(position, win_in)?.len() > MAX_WINNING_FIRST_MOVES {
        return Ok(None);
    }
    let Some(solution) = solution::build(prover, position, win_in)? else { return Ok(None) };
    let difficulty = Difficulty::of(prover, position, win_in, &solution)?;
    // Without an alternative the first move is forced, and there is nothing to find.
    Ok((difficulty.alternatives > 0).then(|| Puzzle::new(preset, position, win_in, difficulty.rating(), solution)))
}
