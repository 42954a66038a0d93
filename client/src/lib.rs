//! One typed connection to an oxo server, for bots and people's clients alike.
//!
//! A [`Connection`] comes back by itself after a break, catches up on its rooms, and sends unanswered requests again
//! as they were. It keeps a mirror of each room, and hands it over with every change.
//!
//! Of oxo's crates this one imports `rules` and `protocol`.

mod address;
mod connection;
mod dial;
mod error;
mod habits;
mod mirror;
mod session;
mod tokens;
mod transport;
mod update;

pub use address::{BadAddress, Link, ServerUrl};
pub use connection::Connection;
pub use dial::ask_once;
pub use error::Error;
pub use update::Update;
// For the server's simulation and `oxo bench`. No promise covers them.
pub use tokens::TokenFile;
pub use transport::{Locate, Login};
#[doc(hidden)]
pub use {dial::bare_socket, mirror::Mirror, session::Session};
