//! Operating the server: the operator's commands, health and metrics, and deleting what has expired.
//!
//! No game depends on this folder. `net` serves its commands and reports, and `server.rs` runs its background task.

mod admin;
mod expiry;
mod health;

pub(crate) use admin::Admin;
pub(crate) use expiry::Expiry;
pub(crate) use health::Health;
