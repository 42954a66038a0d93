//! A game, before and after it is created.

mod current_room;
mod new_game;

pub(crate) use current_room::{Intent, Table};
pub(crate) use new_game::{CLOCKS, Mode, NewGame, board_of, cycle, title_of, typed_symbol};
