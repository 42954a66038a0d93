//! Catches panics, so that a bug in one room, socket or query does not stop the server.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;

use super::constants::STORE_RETRY;
use super::metrics::METRICS;

/// Runs `work`, and returns `None` if it panics. The caller must then assume that what `work` borrowed is half changed.
pub(crate) fn catch_panic<T>(what: &'static str, work: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
    AssertUnwindSafe(work).catch_unwind().map(move |outcome| outcome.inspect_err(|_| record(what)).ok())
}

/// Runs a background loop, and starts it again after a short wait whenever it panics.
pub(crate) async fn restart_on_panic<Run: Future<Output = ()>>(what: &'static str, run: impl Fn() -> Run) {
    while catch_panic(what, run()).await.is_none() {
        tokio::time::sleep(STORE_RETRY).await;
    }
}

/// Logs a panic that was caught, and counts it in the metrics.
pub(crate) fn record(what: &'static str) {
    METRICS.panics.inc();
    tracing::error!("{what} panicked; the server goes on");
}
