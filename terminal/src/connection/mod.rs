//! Reaching games.

mod connector;
mod location;
mod preferences;
mod session;

pub(crate) use connector::{Desk, names_finished_game};
pub use connector::{fetch, fetch_tournament};
pub(crate) use location::Place;
pub(crate) use session::Visit;
