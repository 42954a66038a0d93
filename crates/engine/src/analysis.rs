//! What a search is asked for, and what it answers. Every search of the engine shares these types.

use std::num::NonZeroUsize;

use oxo_rules::{Action, Choice, Coord, Position};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::budget::Budget;
use crate::verdict::Verdict;

/// One line of play that a search found, with its evaluation.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The principal variation: the best move, followed by the expected continuation. It is never empty.
    pub line: Vec<Coord>,
    /// The choice to make, if an opening rule asks for one. `line` is then what follows it.
    pub choice: Option<Choice>,
    /// The evaluation for the seat to move. With three or more players it is `None`, unless the move wins at once. It is
    /// also `None` for a stone of an opening rule that the same player follows with another.
    pub verdict: Option<Verdict>,
    /// The number of positions that were searched, for all lines together.
    pub nodes: u64,
    /// How many plies ahead the search has looked. Forced moves and promising lines are followed further.
    pub depth: u16,
}

/// The parameters of one search.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub goal: SearchGoal,
    /// Varies the choice between moves that are about as good.
    pub seed: u64,
    pub budget: Budget<'a>,
    /// The number of best lines to find, each with a different first move.
    pub lines: NonZeroUsize,
    /// Receives the best lines so far, best first, each time that the search has gone deeper, and at its end.
    pub on_progress: &'a dyn Fn(&[Analysis]),
}

impl<'a> Request<'a> {
    /// Asks for one line, with no reports of progress.
    pub(crate) fn new(goal: SearchGoal, seed: u64, budget: Budget<'a>) -> Self {
        Self { goal, seed, budget, lines: NonZeroUsize::MIN, on_progress: &|_| {} }
    }
}

/// What the caller wants from a search.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SearchGoal {
    /// The best move. A forced move is returned at once, without a deep search.
    Move,
    /// The move of a level up to `strong`, which looks only a few moves ahead.
    Shallow,
    /// An accurate evaluation, even if the move is forced.
    Verdict,
    /// The best move other than this one. There must be another legal move.
    Alternative(Coord),
    /// The evaluation of this one move.
    Only(Coord),
}

impl SearchGoal {
    /// Whether the search considers this first move.
    pub(crate) fn includes(self, at: Coord) -> bool {
        match self {
            Self::Alternative(to) => at != to,
            Self::Only(only) => at == only,
            Self::Move | Self::Shallow | Self::Verdict => true,
        }
    }
}

/// The cell of an action that places a mark.
pub(crate) fn cell_of(action: Action) -> Option<Coord> {
    if let Action::Place(at) = action { Some(at) } else { None }
}

/// A random number generator that depends only on the seed and the move number, so that games are reproducible.
pub(crate) fn seeded_rng(position: &Position, seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed ^ (position.moves().len() as u64).rotate_right(16))
}
