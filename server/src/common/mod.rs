//! Small utilities that every other folder may use.

pub(crate) mod constants;
pub(crate) mod log_throttle;
pub(crate) mod metrics;
pub(crate) mod panics;
pub(crate) mod tls_roots;
pub(crate) mod uptime;
