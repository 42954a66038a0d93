//! The formats' names.

use std::fmt;
use std::str::FromStr;

/// A way to write a game down.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Format {
    /// oxo's own, which holds every game.
    Json,
    /// The Smart Game Format, for Gomoku.
    Sgf,
    /// Piskvork's and Gomocup's.
    Psq,
    /// A plain list, such as `h8 i9`.
    Moves,
}

/// Text that names no format.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("The format must be one of {}.", Format::ALL.iter().map(|format| format.name()).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct UnknownFormat;

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Json, Self::Sgf, Self::Psq, Self::Moves];

    /// What a user calls it.
    fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Sgf => "sgf",
            Self::Psq => "psq",
            Self::Moves => "moves",
        }
    }

    /// How its files' names end, without the dot.
    pub fn extension(self) -> &'static str {
        if self == Self::Moves { "txt" } else { self.name() }
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(text: &str) -> Result<Self, UnknownFormat> {
        let is = |word: &str| word.eq_ignore_ascii_case(text.trim());
        Self::ALL.iter().copied().find(|format| is(format.name()) || is(format.extension())).ok_or(UnknownFormat)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
