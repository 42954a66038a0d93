//! Small utilities that any other folder may use: constants, format versions, time, metrics, panic handling and shutdown signals.
//!
//! This is the bottom layer. It imports nothing else of the server.

pub(crate) mod constants;
pub(crate) mod format;
pub(crate) mod hex;
pub(crate) mod log_throttle;
pub(crate) mod low_priority;
pub(crate) mod metrics;
pub(crate) mod panics;
pub(crate) mod shutdown;
pub(crate) mod stopwatch;
pub(crate) mod tls_roots;
pub(crate) mod uptime;
