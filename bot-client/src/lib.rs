//! Bots that play on an oxo server through an ordinary client connection.
//!
//! A [`Bot`] follows its rooms and sends moves. Its [`Thinker`] chooses them, either with oxo's engine on a [`Pool`] of
//! threads or with an external Gomocup engine. Of oxo's crates this one imports `client`, `engine`, `gomocup`,
//! `protocol` and `rules`.

mod bot;
mod error;
mod offer_policy;
mod pool;
mod run_forever;
mod strategy;
mod thinker;

pub use bot::Bot;
pub use error::BotError;
pub use pool::Pool;
#[expect(deprecated, reason = "programs written against the old name must still compile")]
pub use run_forever::Duties;
pub use run_forever::{Report, RunOptions};
#[doc(hidden)]
pub use strategy::{Decision, Strategy};
pub use thinker::Thinker;
