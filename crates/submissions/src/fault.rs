//! What a program did in place of a legal move.

use oxo_gomocup::ExternalEngineError;
use oxo_protocol::{BotFault, Detail, EndReason};

/// The reason why a program forfeits a game.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Fault {
    /// `Crashed`, `Timeout` or `Illegal`.
    pub reason: EndReason,
    /// One line that anybody may read. Of what the program printed, it quotes at most an exception.
    pub detail: Detail,
    /// The end of what the program printed in this turn, such as a traceback. It is for its author and the organiser.
    pub output: String,
    /// Whether the program had not got as far as its first move.
    pub is_at_start: bool,
}

impl Fault {
    pub(crate) fn new(reason: EndReason, detail: &str) -> Self {
        Self { reason, detail: Detail::fitted(detail), output: String::new(), is_at_start: false }
    }

    pub fn crashed(detail: &str) -> Self {
        Self::new(EndReason::Crashed, detail)
    }

    pub(crate) fn illegal(detail: &str) -> Self {
        Self::new(EndReason::Illegal, detail)
    }

    pub fn of_engine(error: &ExternalEngineError) -> Self {
        let reason = match error {
            ExternalEngineError::Hung(_) => EndReason::Timeout,
            ExternalEngineError::Illegal(_) | ExternalEngineError::Forbidden(..) => EndReason::Illegal,
            _ => EndReason::Crashed,
        };
        Self::new(reason, &error.to_string())
    }

    /// The part that the server is told.
    pub fn public(&self) -> BotFault {
        BotFault::new(self.reason, self.detail.clone())
    }
}
