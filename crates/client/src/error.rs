//! The client's error type.

use oxo_protocol::Refusal;

/// Why a connection or a request failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No oxo server answered.
    #[error("cannot reach {server}: {cause}")]
    Unreachable {
        /// The server's address.
        server: String,
        /// What went wrong, in words for the user.
        cause: String,
    },
    /// The server refused the request.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The server no longer accepts this player's token, so the client cannot reconnect.
    #[error("the server no longer knows this player; if you were signed out, use oxo play --sign-in")]
    Disowned,
    /// The server sent something that the protocol does not allow.
    #[error("the server's answer makes no sense: {0}")]
    Protocol(String),
}
