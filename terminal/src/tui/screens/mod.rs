//! The screens.

pub(super) mod game;
pub(super) mod menu_page;
pub(super) mod new_game;
pub(super) mod replay;
