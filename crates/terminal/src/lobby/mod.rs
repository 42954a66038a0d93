//! Everything outside a game: matchmaking, profiles, leaderboards, the user's account and tournaments.
//!
//! It is written once for both clients. `controller` talks to the server and keeps a stack of open pages. `pages`
//! renders the top one as a [`MenuPage`], a list of rows of which some carry an [`Action`]. A client implements
//! [`Frontend`] to show that page and return the chosen action, which `controller` then carries out.

mod action;
mod challenge;
mod controller;
mod entry_point;
mod frontend;
mod menu_page;
mod pages;

pub(crate) use action::Action;
#[cfg(test)]
pub(crate) use action::TournamentAction;
pub(crate) use controller::run;
pub(crate) use entry_point::EntryPoint;
pub(crate) use frontend::Frontend;
pub(crate) use menu_page::{MenuPage, Row, RowKind};
