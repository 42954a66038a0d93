//! The ways in which an external engine can fail.

use std::time::Duration;

/// The reason why an external engine gave no move.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExternalEngineError {
    /// The engine's command could not be run.
    #[error("cannot run the engine {0:?}: {1}")]
    Spawn(String, std::io::Error),
    /// The engine's process has exited.
    #[error("the engine exited")]
    Exited,
    /// The engine did not answer within this timeout.
    #[error("the engine gave no answer in {:.1} s", .0.as_secs_f64())]
    Hung(Duration),
    /// The engine sent this line, which may be its own `ERROR`, in place of the expected answer.
    #[error("the engine said {0:?} where {1} was due")]
    Unexpected(String, &'static str),
    /// The engine played this cell, which is occupied or outside the board.
    #[error("the engine played {0}, which is occupied or off the board")]
    Illegal(String),
    /// The game has more than two players.
    #[error("the Gomocup protocol is for two players")]
    TooManyPlayers,
    /// The game has the variant or the opening rule with this title.
    #[error("oxo cannot pass {0} on to a Gomocup engine; only its own levels play that")]
    UnsupportedVariant(&'static str),
    /// The position is in the middle of a turn of Swap2.
    #[error("a Gomocup engine can enter Swap2 only at 0, 3 or 5 stones")]
    PartOfOpening,
    /// The engine played this cell, which this rule forbids.
    #[error("the engine played {0}, which is illegal. {1}")]
    Forbidden(String, String),
    /// The flag of [`ExternalEngine::stopped_by`](super::ExternalEngine::stopped_by) was set.
    #[error("the engine was stopped")]
    Stopped,
}
