//! The operator's commands and background maintenance.

pub(crate) mod admin;
pub(crate) mod expiry;
