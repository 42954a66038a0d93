//! The screens. They do no I/O: `app`, `event_loop` and `frontend` pass them input and act on what they return.

pub(super) mod game;
pub(super) mod menu_page;
pub(super) mod new_game;
pub(super) mod puzzle;
pub(super) mod replay;
mod variation;
