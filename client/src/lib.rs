//! One typed connection to an oxo server, for bots and people's clients alike.
//!
//! A [`Connection`] comes back by itself after a break, catches up on its rooms, and sends unanswered requests again
//! as they were. It keeps a mirror of each room, and hands it over with every change.
//!
//! Of oxo's crates this one imports `rules` and `protocol`.

mod address;
mod connection;
mod error;
mod login;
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

// For the server's simulation and `oxo bench`. No promise covers them.
#[doc(hidden)]
pub use {session::Mirror, session::Session, socket::bare_socket};
