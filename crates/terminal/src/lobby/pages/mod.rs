//! Pure functions that render the lobby's data as a [`MenuPage`](super::MenuPage). `controller` supplies the data.

pub(super) mod account;
pub(super) mod home;
pub(super) mod lists;
pub(super) mod matchmaking;
pub(super) mod players;
pub(super) mod rules;
pub(super) mod solo;
pub(super) mod tournament;
