//! Variants, which change the cells that may be played or the way a game is won. Each is one file here, with a
//! [`Definition`].

mod definition;
mod gravity;
mod misere;
mod renju;
mod turn;
mod ultimate;

pub use definition::{BoardShape, Layout, Region};
pub(crate) use definition::{Definition, PLAIN};
pub(crate) use turn::Turn;

/// A game other than plain K in a row.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Variant {
    /// Five in a row on 15×15, where Black may not make a double three, a double four or an overline.
    Renju,
    /// Nine small boards of 3×3, where each move decides the board of the next.
    Ultimate,
    /// A mark falls to the lowest empty cell of its column.
    Gravity,
    /// Whoever completes a line loses.
    Misere,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] = &[Self::Renju, Self::Ultimate, Self::Gravity, Self::Misere];

    pub(crate) fn definition(self) -> &'static Definition {
        match self {
            Self::Renju => &renju::DEFINITION,
            Self::Ultimate => &ultimate::DEFINITION,
            Self::Gravity => &gravity::DEFINITION,
            Self::Misere => &misere::DEFINITION,
        }
    }

    /// The variant's name in messages and flags.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// The variant's name as a person reads it.
    pub fn title(self) -> &'static str {
        self.definition().title
    }

    /// The rules in a few sentences, for a player who is new to them.
    pub fn summary(self) -> &'static str {
        self.definition().summary
    }

    /// A few moves on the variant's default board, whose position illustrates [`Self::summary`]. They are cells as people
    /// write them, with spaces between them.
    pub fn example(self) -> &'static str {
        self.definition().example
    }

    /// How a client shows the board.
    pub fn layout(self) -> Layout {
        self.definition().layout
    }

    /// The boards that it can be played on.
    pub fn board(self) -> BoardShape {
        self.definition().board
    }

    /// Whether it is for exactly two players.
    pub fn is_for_two(self) -> bool {
        self.definition().is_for_two
    }
}
