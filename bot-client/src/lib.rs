//! Plays a strategy over the socket, as any other client would.
//!
//! Of oxo's crates this one imports `client` and `engine`, and what they do.

mod bot;
mod manners;
mod thinker;

pub use bot::{Bot, BotError};
pub use thinker::Thinker;
