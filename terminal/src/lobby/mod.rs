//! All that lies outside a game.

mod action;
mod controller;
mod menu_page;
mod pages;

pub(crate) use action::Action;
pub(crate) use controller::{EntryPoint, Frontend, run};
pub(crate) use menu_page::{MenuPage, Row, RowKind};
