//! Runs one submission as a process, within its limits.
//!
//! ```text
//! oxo ── supervisor ── sandbox ── the program ── its children
//! ```
//!
//! The supervisor is this binary again. It owns the scratch folder, and ends everything below it when the program exits
//! or when `oxo` has gone, even by `kill -9`. `child` is `oxo`'s side. It exchanges lines with the program, watches its
//! memory, and keeps it stopped between its turns, so that it cannot think on another's time.

#[cfg(unix)]
mod child;
#[cfg(unix)]
mod limits;
mod output;
#[cfg(unix)]
mod supervisor;
#[cfg(unix)]
mod tree;
#[cfg(not(unix))]
mod unsupported;

#[cfg(unix)]
pub(crate) use child::Process;
#[cfg(not(unix))]
pub(crate) use unsupported::Process;
#[cfg(not(unix))]
pub use unsupported::{supervise, usable_cores};
#[cfg(unix)]
pub use {supervisor::supervise, tree::usable_cores};

/// The first argument with which the binary is the supervisor. It must then call [`supervise`] with the others.
pub const SUPERVISOR_ARGUMENT: &str = "--supervise-bot";

/// Why a wait for a program ended with no answer.
#[derive(Clone, Debug)]
pub(crate) enum NoAnswer {
    Late,
    /// It exited or broke a limit, which this phrase describes.
    Ended(String),
}
