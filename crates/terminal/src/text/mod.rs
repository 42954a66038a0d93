//! Turns the protocol's values into the text that the user reads, so that both clients use the same wording.
//!
//! These are pure functions, and of this crate they import only `grid`.

pub(crate) mod analysis;
mod events;
pub(crate) mod game;
mod levels;
mod lists;
mod offers;
pub(crate) mod opening;
mod players;
mod puzzles;
mod rulesets;
mod turn;

pub(crate) use events::*;
pub(crate) use game::*;
pub(crate) use levels::*;
pub(crate) use lists::*;
pub(crate) use offers::*;
pub(crate) use players::*;
pub(crate) use puzzles::*;
pub(crate) use rulesets::*;
pub(crate) use turn::*;

/// Quotes `word`, if necessary, so that a shell reads it as one argument.
pub(crate) fn shell_quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.into(), String::from)
}
