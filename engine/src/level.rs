//! How well the computer plays.

use std::fmt;
use std::str::FromStr;

use oxo_rules::{Coord, Game};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::heuristic;

/// A way of choosing moves.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Level {
    /// Any empty cell, each as likely as the next.
    Random,
    /// Wins if it can, blocks if it must, and otherwise builds and breaks threats. It looks no further.
    Heuristic,
}

/// Text that names no level.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("the levels are {}", Level::list())]
pub struct UnknownLevel;

impl Level {
    /// Weakest first.
    pub const ALL: &[Self] = &[Self::Random, Self::Heuristic];

    /// Every level's name, for a sentence.
    pub fn list() -> String {
        Self::ALL.iter().map(|level| level.name()).collect::<Vec<_>>().join(", ")
    }

    /// As flags and messages spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Heuristic => "heuristic",
        }
    }

    /// A move for the seat whose turn it is, or `None` if the game is over. One seed and one game give one move.
    pub fn choose(self, game: &Game, seed: u64) -> Option<Coord> {
        let seat = game.turn()?;
        let candidates = match self {
            Self::Random => game.board().empty_cells().collect(),
            Self::Heuristic => heuristic::best_cells(game, seat),
        };
        let dice = seed ^ (game.moves().len() as u64).rotate_right(16);
        candidates.choose(&mut Xoshiro256PlusPlus::seed_from_u64(dice)).copied()
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        Self::ALL.iter().copied().find(|level| level.name().eq_ignore_ascii_case(text.trim())).ok_or(UnknownLevel)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
