//! Connecting to a server as the right player, and entering rooms.
//!
//! A [`Connector`] lives as long as the program, and knows the user's name, tokens and servers. It opens a [`Session`]
//! to a [`Location`], which is either the offline server or a remote one. The lobby and both clients connect only
//! through here. Reconnecting is left to `oxo_client`.
//!
//! What happens to the user elsewhere reaches the client through the [`Notifier`]. The lobby feeds it from its own
//! connection. Outside the lobby, a `listener` in the background does.

mod connector;
mod listener;
mod location;
mod notifier;
mod offline;
mod preferences;
mod session;

pub(crate) use connector::{Connector, links_to_finished_game};
pub use connector::{fetch_game, fetch_tournament};
pub(crate) use location::Location;
pub(crate) use notifier::{Notification, Notifier};
pub(crate) use session::Session;
