//! The interface through which another crate chooses a bot's moves, and keeps something for each game.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use oxo_protocol::{BotFault, RoomId, State};
use oxo_rules::Action;

/// What a bot does in its turn.
#[doc(hidden)]
pub enum Decision {
    /// It makes a move or a choice. The time is what it has thought, if that was measured.
    Act(Action, Option<Duration>),
    /// It gives up this game, and goes on with its others.
    Forfeit(BotFault),
}

#[doc(hidden)]
pub trait Strategy: Send + Sync {
    /// The future is dropped if the position changes meanwhile.
    fn decide(self: Arc<Self>, state: Box<State>) -> Pin<Box<dyn Future<Output = Decision> + Send>>;

    /// Says that the game in `room` needs no more moves. `end` is its last state, unless the room was lost.
    fn end_game(self: Arc<Self>, _room: RoomId, _end: Option<&State>) {}

    /// Whether it can play only what the Gomocup protocol can express.
    fn is_gomocup(&self) -> bool {
        false
    }
}
