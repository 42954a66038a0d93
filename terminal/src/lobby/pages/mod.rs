//! The lobby's pages.

pub(super) mod home;
pub(super) mod players;
pub(super) mod tournament;
