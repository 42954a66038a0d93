//! The computer's difficulty levels.

use std::fmt;
use std::str::FromStr;

/// A difficulty level, which decides how the engine chooses its moves. In the variants that the general search plays,
/// `Easy` and `Heuristic` judge moves by a few playouts instead of by lines.
///
/// The variants are not declared in order of strength, so that the first five keep their discriminants. [`Level::all`]
/// gives that order.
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
    /// Takes a win, and otherwise plays at random.
    Snail,
    /// Like `Snail`, but now and then plays as `Heuristic`.
    Mouse,
    /// Like `Mouse`, but plays as `Heuristic` more often.
    Squirrel,
    /// Plays about half of its moves as `Easy`, and the others with more care.
    Fox,
    /// Blocks if it must, and plays some of its moves as `Strong`.
    Lion,
    /// Searches as `Best` does, with a small limit on the nodes. In five in a row it has a rare careless move.
    Rhino,
    /// Searches as `Best` does, with a larger limit on the nodes than `Rhino`.
    Elephant,
}

/// The error for text that is not the name of a level.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("the levels are {}", Level::list())]
#[non_exhaustive]
pub struct UnknownLevel;

impl Level {
    /// The five main levels, weakest first. The list will not grow. [`Self::all`] has the levels between them too.
    pub const ALL: &[Self] = &[Self::Random, Self::Easy, Self::Heuristic, Self::Strong, Self::Best];

    /// Every level, weakest first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        [
            Self::Random,
            Self::Snail,
            Self::Mouse,
            Self::Squirrel,
            Self::Easy,
            Self::Fox,
            Self::Heuristic,
            Self::Lion,
            Self::Strong,
            Self::Rhino,
            Self::Elephant,
            Self::Best,
        ]
        .into_iter()
    }

    /// The names of all levels, separated by commas, for help texts and errors.
    pub fn list() -> String {
        Self::all().map(Self::name).collect::<Vec<_>>().join(", ")
    }

    /// The level's name in command-line flags and messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Snail => "snail",
            Self::Mouse => "mouse",
            Self::Squirrel => "squirrel",
            Self::Easy => "easy",
            Self::Fox => "fox",
            Self::Heuristic => "heuristic",
            Self::Lion => "lion",
            Self::Strong => "strong",
            Self::Rhino => "rhino",
            Self::Elephant => "elephant",
            Self::Best => "best",
        }
    }

    /// The level's name for people: an animal, which is larger or fiercer for a stronger level.
    pub fn title(self) -> &'static str {
        match self {
            Self::Random => "Ant",
            Self::Snail => "Snail",
            Self::Mouse => "Mouse",
            Self::Squirrel => "Squirrel",
            Self::Easy => "Rabbit",
            Self::Fox => "Fox",
            Self::Heuristic => "Wolf",
            Self::Lion => "Lion",
            Self::Strong => "Bear",
            Self::Rhino => "Rhino",
            Self::Elephant => "Elephant",
            Self::Best => "Dragon",
        }
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    /// Reads a level's name or title, in any case.
    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        let matches = |word: &str| word.eq_ignore_ascii_case(text.trim());
        Self::all().find(|level| matches(level.name()) || matches(level.title())).ok_or(UnknownLevel)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
