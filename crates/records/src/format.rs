//! The list of file formats, with their names and extensions.

use std::fmt;
use std::str::FromStr;

/// A file format for a game.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Format {
    /// oxo's own format, and the only one that can hold every game.
    Json,
    /// The Smart Game Format (SGF). It holds every game for two.
    Sgf,
    /// The format of the Piskvork manager, which the Gomocup tournament uses. It holds only Gomoku and Renju.
    Psq,
    /// A plain list of moves, such as `h8 i9`.
    Moves,
    /// Only the cells, run together, with rows from the bottom, as gomoku players write them: `h8i9c2`.
    Pos,
    /// A picture of the last position, with the moves numbered. It cannot be read.
    Svg,
}

/// The error for text that is not the name or extension of a format.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("The format must be one of {}.", Format::all().map(Format::name).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct UnknownFormat;

impl Format {
    /// The formats that hold a game with its rules and its result, and that are recognised by their content.
    pub const ALL: &[Self] = &[Self::Json, Self::Sgf, Self::Psq, Self::Moves];

    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().chain([Self::Pos, Self::Svg])
    }

    /// The format's name in command-line flags and URLs.
    fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Sgf => "sgf",
            Self::Psq => "psq",
            Self::Moves => "moves",
            Self::Pos => "pos",
            Self::Svg => "svg",
        }
    }

    /// The file extension, without the dot.
    pub fn extension(self) -> &'static str {
        if self == Self::Moves { "txt" } else { self.name() }
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(text: &str) -> Result<Self, UnknownFormat> {
        let is = |word: &str| word.eq_ignore_ascii_case(text.trim());
        Self::all().find(|format| is(format.name()) || is(format.extension())).ok_or(UnknownFormat)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
