//! How well the computer plays.

use std::fmt;
use std::str::FromStr;

/// A way of choosing moves.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Level {
    /// Any empty cell, each as likely as the next.
    Random,
    /// Takes a win, but minds its own lines and often overlooks a threat.
    Easy,
    /// Wins if it can, blocks if it must, and otherwise builds and breaks threats. It looks no further.
    Heuristic,
    /// Looks a few moves ahead.
    Strong,
    /// Searches for as long as it may.
    Best,
}

/// Text that names no level.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("the levels are {}", Level::list())]
#[non_exhaustive]
pub struct UnknownLevel;

impl Level {
    /// Weakest first.
    pub const ALL: &[Self] = &[Self::Random, Self::Easy, Self::Heuristic, Self::Strong, Self::Best];

    /// Every level's name, for a sentence.
    pub fn list() -> String {
        Self::ALL.iter().map(|level| level.name()).collect::<Vec<_>>().join(", ")
    }

    /// As flags and messages spell it.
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
