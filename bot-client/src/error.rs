//! The errors that stop a bot.

/// Why a bot stopped playing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BotError {
    /// The connection failed, or the server refused the bot.
    #[error(transparent)]
    Client(#[from] oxo_client::Error),
    /// The external engine failed, so the bot resigned.
    #[error("the bot has resigned")]
    Outside(#[from] oxo_gomocup::ExternalEngineError),
    /// oxo's own engine failed, so the bot resigned.
    #[error("the bot has resigned: the engine found no move")]
    NoMove,
    /// The server refused the engine's move as illegal, with this sentence, so the bot resigned.
    #[error("the bot has resigned: the server refused its move. {0}")]
    IllegalMove(String),
}
