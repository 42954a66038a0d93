//! The table of what each level does for a move.

use oxo_rules::Position;
use rand::RngExt;

use crate::analysis::seeded_rng;
use crate::level::Level;
use crate::searcher::has_alpha_beta_search;

/// Changes the seed for picking a strategy, so that the pick is independent of the strategy's own random numbers.
const PICK_SEED_MASK: u64 = 0x9e37_79b9_7f4a_7c15;

/// A way to choose one move.
#[derive(Clone, Copy)]
pub(crate) enum Strategy {
    /// Any legal move.
    Random,
    /// A win if there is one, and otherwise any legal move.
    WinOrRandom,
    /// A win, sometimes a block, and otherwise a move that builds the player's own lines.
    Beginner,
    /// A win, a block, or the move that looks best with no lookahead.
    Heuristic,
    /// A search of a few moves.
    Shallow,
    /// A full search of at most this many nodes.
    Limited { nodes: u64 },
    /// A full search with the whole budget.
    Full,
}

impl Strategy {
    /// The strategy of `level` for the next move. The numbers are tuned with the example `levels`.
    pub(crate) fn for_move(level: Level, position: &Position, seed: u64) -> Self {
        let mix = |weaker, stronger, stronger_share| {
            if seeded_rng(position, seed ^ PICK_SEED_MASK).random_bool(stronger_share) { stronger } else { weaker }
        };
        let limited = |alpha_beta_nodes, playout_nodes| Self::Limited {
            nodes: if has_alpha_beta_search(position) { alpha_beta_nodes } else { playout_nodes },
        };
        match level {
            Level::Random => Self::Random,
            Level::Snail => mix(Self::WinOrRandom, Self::Beginner, 0.25),
            Level::Mouse => mix(Self::WinOrRandom, Self::Beginner, 0.6),
            Level::Easy => Self::Beginner,
            Level::Rabbit => mix(Self::Beginner, Self::Heuristic, 0.6),
            Level::Heuristic => Self::Heuristic,
            Level::Wolf => mix(Self::Heuristic, Self::Shallow, 0.5),
            Level::Strong => Self::Shallow,
            Level::Bear => limited(2_000, 60_000),
            Level::Rhino => limited(12_000, 120_000),
            Level::Elephant => limited(80_000, 250_000),
            Level::Best => Self::Full,
        }
    }
}
