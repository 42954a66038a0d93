//! Connecting to a server as the right player, and entering rooms.
//!
//! A [`Connector`] lives as long as the program, and knows the user's name, tokens and servers. It opens a [`Session`]
//! to a [`Location`], which is either the offline server or a remote one. The lobby and both clients connect only
//! through here. Reconnecting is left to `oxo_client`.

mod connector;
mod location;
mod preferences;
mod session;

pub(crate) use connector::{Connector, links_to_finished_game};
pub use connector::{fetch_game, fetch_tournament};
pub(crate) use location::Location;
pub(crate) use session::Session;
