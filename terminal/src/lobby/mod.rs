//! All that lies outside a game.

mod action;
mod controller;
mod menu_page;
mod pages;

pub(crate) use action::Action;
pub(crate) use controller::{Entrance, Front, visit};
pub(crate) use menu_page::{Role, Row, Sheet};
