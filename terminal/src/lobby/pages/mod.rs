//! The lobby's pages.

pub(super) mod account;
pub(super) mod home;
pub(super) mod lists;
pub(super) mod matchmaking;
pub(super) mod players;
pub(super) mod tournament;
