//! The terms in which an opening rule says who acts next, and who holds which colour.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A choice under an opening rule.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Choice {
    /// The chooser plays Black from here on.
    Black,
    /// The chooser plays White from here on.
    White,
    /// The chooser places more stones, and the other player chooses after that.
    More,
}

impl Choice {
    /// The choice's name in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Black => "black",
            Self::White => "white",
            Self::More => "more",
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One of the two players, named by their part in the opening.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Role {
    /// The player who places the first stone.
    Starter,
    Responder,
}

/// How far an opening has come.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Stage {
    /// This player places the next stone, whatever its colour.
    Placing(Role),
    Choosing(Role, &'static [Choice]),
    /// The opening is over, and each player places stones of their own colour.
    Settled {
        black: Role,
    },
}
