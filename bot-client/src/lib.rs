//! Plays a strategy over the socket, as any other client would.
//!
//! Of oxo's crates this one imports `client`, `engine` and `gomocup`, and what they do.

mod bot;
mod error;
mod manners;
mod pool;
mod resident;
mod thinker;

pub use bot::Bot;
pub use error::BotError;
pub use pool::Pool;
pub use resident::{Duties, Report};
pub use thinker::Thinker;
