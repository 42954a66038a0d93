//! A typed connection to an oxo server, for bots and for people's clients.
//!
//! A [`Connection`] reconnects automatically, catches up on its rooms, renews its subscriptions and resends unanswered
//! requests unchanged. It keeps a copy of each room's state, and delivers it with every [`Update`] to that room.
//!
//! Inside, `connection` joins two halves: `session` is the state machine, which has no I/O, and `transport` is the task
//! that keeps a WebSocket open. Of oxo's crates this one imports `rules` and `protocol`.

mod address;
mod connection;
mod error;
mod login;
mod server_support;
mod session;
mod socket;
mod token_file;
mod transport;
mod update;

pub use address::{BadAddress, Link, ServerUrl};
pub use connection::Connection;
pub use error::Error;
pub use login::Login;
pub use socket::ask_once;
pub use token_file::TokenFile;
pub use transport::Locate;
pub use update::Update;

// These are for the server's tests and `oxo bench`, and may change in any release.
#[doc(hidden)]
pub use {session::Mirror, session::Session, socket::bare_socket};
