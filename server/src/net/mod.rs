//! Turns bytes into requests.

pub(crate) mod admission;
pub(crate) mod http;
pub(crate) mod socket;
