//! A game, before and after it is created.

mod current_room;
mod new_game;

pub(crate) use current_room::{CurrentRoom, Intent};
pub(crate) use new_game::{CLOCKS, Mode, NewGame, cycle, normalise_symbol, preset_board, preset_title};
