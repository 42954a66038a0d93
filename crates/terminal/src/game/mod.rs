//! The game data that both clients and the lobby share. Nothing here does I/O.
//!
//! [`NewGame`] holds the settings of a game before it is created, and [`CurrentRoom`] the state of the room that the
//! user is in. An [`Intent`] is what they ask for there. `connection` sends the requests, and `text` words the
//! messages.

mod chat_history;
mod current_room;
mod games;
mod intent;
mod new_game;
mod puzzle;
mod typed_cell;

pub(crate) use current_room::CurrentRoom;
pub(crate) use games::{Game, games};
pub(crate) use intent::Intent;
pub(crate) use new_game::{CLOCKS, Mode, NewGame, cycle, normalise_symbol};
pub(crate) use puzzle::{PuzzleAttempt, PuzzleCommand};
pub(crate) use typed_cell::{BadCell, parse_cell};
