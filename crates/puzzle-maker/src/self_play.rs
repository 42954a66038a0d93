//! Games of the engine against itself.

use oxo_engine::{Budget, Engine, Level, Verdict};
use oxo_rules::{Coord, Position, Preset, Seat};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use crate::prover::{after, legal_moves};

/// The engine clears its table before each search with a node limit, so a small one is faster.
const ENGINE_MEMORY: usize = (4 << 20) + (256 << 10);
/// How far from the centre of 15×15 the random first stones may be.
const OPENING_RADIUS: u8 = 3;
/// The share of moves that a weak level plays. Its mistakes allow wins on open boards, which even games seldom do.
const CARELESS_SHARE: f64 = 0.2;

/// A position in which the engine saw a forced win for the side to move.
pub(crate) struct WonPosition {
    pub(crate) position: Position,
    /// The moves that the engine's win takes. There may be a shorter one.
    pub(crate) at_most: u8,
}

/// Plays one game from a few random moves, and returns its won positions in order. The seed alone decides the game.
pub(crate) fn won_positions(preset: Preset, seed: u64) -> Vec<WonPosition> {
    // The nodes for a move, and the most marks on a board that is still easy to read.
    let (nodes, max_marks) = match preset {
        Preset::Gravity => (30_000, 26),
        Preset::Ultimate => (8_000, 54),
        _ => (3_000, 50),
    };
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut position = Position::new(preset.ruleset(), Seat::FIRST);
    for _ in 0..rng.random_range(4..=6) {
        let is_central = |at: &Coord| at.row.abs_diff(7).max(at.col.abs_diff(7)) <= OPENING_RADIUS;
        let moves = legal_moves(&position).filter(|at| position.confined_to().is_some() || is_central(at));
        position = after(&position, moves.choose(rng).expect("no game ends within six moves"));
    }
    let (mut engine, mut won) = (Engine::new(ENGINE_MEMORY), Vec::new());
    while position.moves().len() <= max_marks {
        let mut verdict = None;
        let budget = Budget::nodes(nodes);
        let action = engine.choose_with_progress(Level::Best, &position, seed, budget, |line| verdict = line.verdict);
        let Some(best) = action else { break };
        if let Some(Verdict::Win(plies)) = verdict {
            won.push(WonPosition {
                position: position.clone(),
                at_most: plies.div_ceil(2).try_into().unwrap_or(u8::MAX),
            });
        }
        let is_careless = rng.random_bool(CARELESS_SHARE);
        let careless = is_careless.then(|| engine.choose_action(Level::Heuristic, &position, seed, budget)).flatten();
        position.apply(careless.unwrap_or(best)).expect("the engine's moves are legal");
    }
    won
}
