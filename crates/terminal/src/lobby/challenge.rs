//! A challenge that waits for the user's answer.

use oxo_protocol::{GameSummary, PlayerId};

pub(crate) struct Challenge {
    pub game: GameSummary,
    /// Whether the challenger had no connection when their profile was last fetched.
    pub is_challenger_offline: bool,
}

impl Challenge {
    pub(crate) fn new(game: GameSummary) -> Self {
        Self { game, is_challenger_offline: false }
    }

    pub(crate) fn challenger(&self) -> Option<PlayerId> {
        Some(self.game.seats.first()?.as_ref()?.who.player)
    }
}
