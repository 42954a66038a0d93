//! All that lies outside a game.

mod action;
mod controller;
mod entry_point;
mod frontend;
mod menu_page;
mod pages;

pub(crate) use action::Action;
pub(crate) use controller::run;
pub(crate) use entry_point::EntryPoint;
pub(crate) use frontend::Frontend;
pub(crate) use menu_page::{MenuPage, Row, RowKind};
