//! Plays a strategy over the socket, as any other client would.
//!
//! Of oxo's crates this one imports `client`, `engine` and `gomocup`, and what they do.

mod bot;
mod error;
mod offer_policy;
mod pool;
mod run_forever;
mod thinker;

pub use bot::Bot;
pub use error::BotError;
pub use pool::Pool;
pub use run_forever::{Duties, Report};
pub use thinker::Thinker;
