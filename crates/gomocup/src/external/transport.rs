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

/// The line, if it is one of the protocol's answers to `request`. Engines print other things too, such as a banner.
#[doc(hidden)]
pub fn answer_to(request: &str, line: &str) -> Option<String> {
    let word = line.split_whitespace().next()?.to_ascii_uppercase();
    let is_cells =
        line.contains(',') && line.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",-+".contains(c));
    let is_expected = if is_start(request) { word == "OK" } else { is_cells || word == "SWAP" || word == "SUGGEST" };
    (is_expected || word == "ERROR" || word == "UNKNOWN").then(|| line.trim().chars().take(200).collect())
}

/// Whether the request begins a game, and so asks for no move.
#[doc(hidden)]
pub fn is_start(request: &str) -> bool {
    request.starts_with("START") || request.starts_with("RESTART")
}
