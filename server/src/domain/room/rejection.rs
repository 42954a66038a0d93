//! The reasons for which a room or a tournament rejects a command, each with its message and its protocol error code.

use oxo_protocol::{BadText, ErrorCode, Refusal, Symbol};
use oxo_rules::{ActionError, MoveError, RulesError, SetupError};

#[derive(Clone, PartialEq, Debug, thiserror::Error)]
pub(crate) enum Rejection {
    #[error("You hold no seat in this room.")]
    NotAPlayer,
    #[error("The game has moved on since you last saw it.")]
    Stale,
    #[error("The game has not started: a seat is still free.")]
    NotStarted,
    #[error("The game is paused.")]
    Paused,
    #[error("The game is over.")]
    GameOver,
    #[error(transparent)]
    Move(#[from] MoveError),
    /// The cell is outside a board that is not square.
    #[error(transparent)]
    OutsideRectangle(ActionError),
    /// The variant or the opening rule forbids a move or a choice.
    #[error(transparent)]
    IllegalMove(ActionError),
    #[error("Every seat in this room is taken.")]
    RoomFull,
    #[error("The free seat is kept for the player who was challenged.")]
    Reserved,
    #[error(transparent)]
    BadName(BadText),
    #[error(transparent)]
    BadSymbol(BadText),
    #[error("This room's symbols are {0}.")]
    SymbolNotInSet(String),
    #[error("The symbol {0} is taken. Pick another.")]
    SymbolTaken(Symbol),
    #[error("{0}")]
    BadSettings(String),
    #[error("{0}")]
    NotAllowed(&'static str),
    #[error("People and bots are rated apart, so a game between them cannot be rated.")]
    RatedPersonAgainstBot,
    /// The sender's client did not name the variant or opening rule with this title in `hello`.
    #[error("This game is {0}, which your program cannot play. Upgrade it, or reload the page.")]
    UnknownToClient(&'static str),
    #[error("That player's program cannot play {0}. They need to upgrade it, or open the page again.")]
    UnknownToOpponent(&'static str),
    #[error("You can claim in {seconds} s, if they have not come back.")]
    ClaimTooEarly { seconds: u64 },
}

impl Rejection {
    pub(crate) fn code(&self) -> ErrorCode {
        match self {
            Self::NotAPlayer => ErrorCode::NotAPlayer,
            Self::Stale => ErrorCode::StaleSeq,
            Self::NotStarted => ErrorCode::NotStarted,
            Self::Paused => ErrorCode::Paused,
            Self::GameOver | Self::Move(MoveError::GameOver) => ErrorCode::GameOver,
            Self::Move(MoveError::NotYourTurn) => ErrorCode::NotYourTurn,
            Self::Move(MoveError::OutOfBounds(_)) | Self::OutsideRectangle(_) => ErrorCode::OutOfBounds,
            Self::Move(MoveError::Occupied) => ErrorCode::Occupied,
            Self::IllegalMove(_) => ErrorCode::IllegalMove,
            Self::RoomFull | Self::Reserved => ErrorCode::RoomFull,
            Self::BadName(_) => ErrorCode::BadName,
            Self::BadSymbol(_) | Self::SymbolNotInSet(_) => ErrorCode::BadSymbol,
            Self::SymbolTaken(_) => ErrorCode::SymbolTaken,
            Self::BadSettings(_) => ErrorCode::BadSettings,
            Self::NotAllowed(_)
            | Self::UnknownToClient(_)
            | Self::UnknownToOpponent(_)
            | Self::RatedPersonAgainstBot
            | Self::ClaimTooEarly { .. } => ErrorCode::NotAllowed,
        }
    }
}

impl From<RulesError> for Rejection {
    fn from(error: RulesError) -> Self {
        Self::BadSettings(error.to_string())
    }
}

impl From<SetupError> for Rejection {
    fn from(error: SetupError) -> Self {
        Self::BadSettings(error.to_string())
    }
}

impl From<ActionError> for Rejection {
    fn from(error: ActionError) -> Self {
        match error {
            ActionError::Basic(error) => Self::Move(error),
            ActionError::OutsideRectangle { .. } => Self::OutsideRectangle(error),
            _ => Self::IllegalMove(error),
        }
    }
}

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Self {
        Self::new(rejection.code(), rejection)
    }
}
