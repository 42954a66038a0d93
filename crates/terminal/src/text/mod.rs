//! Turns the protocol's values into the text that the user reads, so that both clients use the same wording.
//!
//! These are pure functions, and they import nothing else from this crate.

pub(crate) mod analysis;
mod cells;
mod events;
mod game;
mod lists;
mod offers;
mod players;

pub(crate) use cells::*;
pub(crate) use events::*;
pub(crate) use game::*;
pub(crate) use lists::*;
pub(crate) use offers::*;
pub(crate) use players::*;

/// Quotes `word`, if necessary, so that a shell reads it as one argument.
pub(crate) fn shell_quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.into(), String::from)
}
