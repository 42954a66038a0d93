//! The game data that both clients and the lobby share. Nothing here does I/O.
//!
//! [`NewGame`] holds the settings of a game before it is created, and [`CurrentRoom`] the state of the room that the
//! user is in. `connection` sends their requests, and `text` words their messages.

mod current_room;
mod new_game;

pub(crate) use current_room::{CurrentRoom, Intent};
pub(crate) use new_game::{CLOCKS, Mode, NewGame, cycle, normalise_symbol, preset_board, preset_title};
