//! The sentences that both clients use.

pub(crate) mod analysis;
mod events;
mod game;
mod players;

pub(crate) use events::*;
pub(crate) use game::*;
pub(crate) use players::*;

/// As one word for a shell.
pub(crate) fn shell_quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.into(), String::from)
}
