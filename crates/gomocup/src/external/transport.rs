//! The link between the manager and an engine's process.

use std::time::Duration;

use super::error::ExternalEngineError;

/// Carries lines to an engine and back, so that the caller can decide how the engine is run.
#[doc(hidden)]
pub trait Transport {
    /// Sends `lines`, and waits for the next line that is an answer.
    fn ask(&mut self, lines: &str, timeout: Duration) -> Result<String, ExternalEngineError>;

    /// Gives up the engine's present game. The next request is `START`.
    fn end(&mut self);
}
