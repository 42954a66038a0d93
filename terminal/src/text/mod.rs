//! The sentences that both clients use.

pub(crate) mod analysis;
mod events;

pub(crate) use events::*;
