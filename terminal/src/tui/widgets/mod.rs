//! What screens are made of.

pub(super) mod board;
pub(super) mod form;
pub(super) mod picker;
pub(super) mod side_panel;
