//! The table of what each level does for a move.

use oxo_rules::Position;
use rand::RngExt;

use crate::analysis::seeded_rng;
use crate::level::Level;
use crate::line_game::is_line_game;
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
    /// The move of `Beginner`, or of `Heuristic` if that one would lose at once. It overlooks only the slower threats.
    BlockingBeginner,
    /// A win, a block, or the move that looks best with no lookahead.
    Heuristic,
    /// A search of a few moves.
    Shallow,
    /// A full search of at most this many nodes.
    Limited { nodes: u64 },
    /// A full search with the whole budget.
    Full,
}

/// The kinds of game that need different strategies for even steps between the levels.
#[derive(Clone, Copy)]
enum GameKind {
    /// K in a row for two, where K is at least 5. The player who is better at every move nearly always wins it, so some
    /// levels mix strong moves with careless ones. They can then lose to the level below, and beat the one above.
    LongLines,
    /// Any other game that has an alpha-beta search.
    AlphaBeta,
    /// A game that is searched by playouts, which need far more nodes.
    Playouts,
}

impl GameKind {
    fn of(position: &Position) -> Self {
        if !has_alpha_beta_search(position) {
            Self::Playouts
        } else if is_line_game(position) && position.ruleset().rules().k() >= 5 {
            Self::LongLines
        } else {
            Self::AlphaBeta
        }
    }
}

impl Strategy {
    /// The strategy of `level` for the next move. The numbers are tuned with the example `levels`.
    pub(crate) fn for_move(level: Level, position: &Position, seed: u64) -> Self {
        use GameKind::{AlphaBeta, LongLines, Playouts};
        let mix = |weaker, stronger, stronger_share| {
            if seeded_rng(position, seed ^ PICK_SEED_MASK).random_bool(stronger_share) { stronger } else { weaker }
        };
        match (level, GameKind::of(position)) {
            (Level::Random, _) => Self::Random,
            (Level::Snail, _) => Self::WinOrRandom,
            (Level::Mouse, _) => mix(Self::WinOrRandom, Self::Heuristic, 0.12),
            (Level::Squirrel, _) => mix(Self::WinOrRandom, Self::Heuristic, 0.33),
            (Level::Easy, _) => Self::Beginner,
            (Level::Fox, LongLines) => mix(Self::Beginner, Self::Shallow, 0.55),
            (Level::Fox, _) => mix(Self::Beginner, Self::Heuristic, 0.55),
            (Level::Heuristic, _) => Self::Heuristic,
            (Level::Lion, LongLines) => mix(Self::BlockingBeginner, Self::Shallow, 0.87),
            (Level::Lion, _) => mix(Self::Heuristic, Self::Shallow, 0.5),
            (Level::Strong, _) => Self::Shallow,
            (Level::Rhino, LongLines) => mix(Self::BlockingBeginner, Self::Limited { nodes: 30_000 }, 0.975),
            (Level::Rhino, AlphaBeta) => Self::Limited { nodes: 3_000 },
            (Level::Rhino, Playouts) => Self::Limited { nodes: 90_000 },
            (Level::Elephant, LongLines) => Self::Limited { nodes: 70_000 },
            (Level::Elephant, AlphaBeta) => Self::Limited { nodes: 40_000 },
            (Level::Elephant, Playouts) => Self::Limited { nodes: 270_000 },
            (Level::Best, _) => Self::Full,
        }
    }
}
