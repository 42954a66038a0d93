//! Reaching games.

mod connector;
mod location;
mod preferences;
mod session;

pub(crate) use connector::{Connector, links_to_finished_game};
pub use connector::{fetch, fetch_tournament};
pub(crate) use location::Location;
pub(crate) use session::Session;
