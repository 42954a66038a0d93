//! The computer's difficulty levels.

use std::fmt;
use std::str::FromStr;

/// A difficulty level, which decides how the engine chooses its moves. In the variants that the general search plays,
/// `Easy` and `Heuristic` judge moves by a few playouts instead of by lines.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Level {
    /// Plays a uniformly random legal move.
    Random,
    /// Always takes a win, but otherwise builds its own lines and often overlooks a threat.
    Easy,
    /// Wins if it can, blocks if it must, and otherwise builds and blocks lines. It does not look ahead.
    Heuristic,
    /// Searches a few moves ahead.
    Strong,
    /// Searches until its budget is used up.
    Best,
}

/// The error for text that is not the name of a level.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("the levels are {}", Level::list())]
#[non_exhaustive]
pub struct UnknownLevel;

impl Level {
    /// Every level, weakest first.
    pub const ALL: &[Self] = &[Self::Random, Self::Easy, Self::Heuristic, Self::Strong, Self::Best];

    /// The names of all levels, separated by commas, for help texts and errors.
    pub fn list() -> String {
        Self::ALL.iter().map(|level| level.name()).collect::<Vec<_>>().join(", ")
    }

    /// The level's name in command-line flags and messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Easy => "easy",
            Self::Heuristic => "heuristic",
            Self::Strong => "strong",
            Self::Best => "best",
        }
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
