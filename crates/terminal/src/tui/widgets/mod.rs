//! The reusable parts of screens. `form` and `picker` are generic views that fill a screen by themselves.

pub(super) mod banner;
pub(super) mod board;
pub(super) mod form;
pub(super) mod picker;
pub(super) mod rules;
pub(super) mod side_panel;
