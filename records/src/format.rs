//! The formats' names, and how to tell their files apart.

use std::fmt;
use std::str::FromStr;

use crate::{json, psq, sgf};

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
pub struct UnknownFormat;

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Json, Self::Sgf, Self::Psq, Self::Moves];

    /// What a user calls it.
    pub fn name(self) -> &'static str {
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

    /// The first mark decides, because a name or a comment after it can hold another format's.
    pub(crate) fn of(text: &str) -> Self {
        let starts = [(json::start(text), Self::Json), (sgf::start(text), Self::Sgf), (psq::start(text), Self::Psq)];
        let found = starts.into_iter().filter_map(|(start, format)| Some((start?, format)));
        found.min_by_key(|&(start, _)| start).map_or(Self::Moves, |(_, format)| format)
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
