//! Delivering messages to actors.

pub(crate) mod registry;
