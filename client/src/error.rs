//! Why a connection or a request failed.

use oxo_protocol::Refusal;

/// Why a connection or a request failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No oxo server answered.
    #[error("cannot reach {server}: {cause}")]
    Unreachable {
        /// Where it was sought.
        server: String,
        /// What happened.
        cause: String,
    },
    /// The server said no.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The server no longer knows this player, so the connection cannot come back.
    #[error("the server no longer knows this player")]
    Disowned,
    /// The server sent something that the protocol does not allow.
    #[error("the server's answer makes no sense: {0}")]
    Protocol(String),
}
