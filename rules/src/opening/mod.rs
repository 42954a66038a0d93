//! Opening rules, which decide who places the first stones and who then plays which colour. Each is one file here.
//!
//! They are for two players. Colours always alternate from Black, so a stone's colour follows from its place in the
//! game, whoever placed it.

mod stage;
mod swap2;

pub use stage::Choice;
pub(crate) use stage::{Role, Stage};

/// A rule for the first moves, which takes away the advantage of starting.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum OpeningRule {
    /// The starter places three stones, and the other player picks a colour or adds two more.
    Swap2,
}

impl OpeningRule {
    /// Every opening rule.
    pub const ALL: &[Self] = &[Self::Swap2];

    /// The rule's name in messages and flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Swap2 => "swap2",
        }
    }

    /// The rule's name as a person reads it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Swap2 => "Swap2",
        }
    }

    /// The rule in a few sentences, for a player who is new to it.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Swap2 => swap2::SUMMARY,
        }
    }

    /// The least K with which no game can end before the colours are settled.
    pub(crate) fn min_k(self) -> u8 {
        match self {
            Self::Swap2 => swap2::MIN_K,
        }
    }

    /// The stage after this many moves, and these choices in the order in which they were made.
    pub(crate) fn stage(self, moves: usize, chosen: impl Iterator<Item = Choice>) -> Stage {
        match self {
            Self::Swap2 => swap2::stage(moves, chosen),
        }
    }
}
