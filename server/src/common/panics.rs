//! Keeping a panic to the piece of work that it happened in.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;

use crate::common::constants::STORE_RETRY;
use crate::common::metrics::METRICS;

/// `None` if `work` panicked. Whatever it had borrowed may then be half changed.
pub(crate) fn catch_panic<T>(what: &'static str, work: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
    AssertUnwindSafe(work).catch_unwind().map(move |outcome| outcome.inspect_err(|_| note(what)).ok())
}

/// For a loop that the server cannot do without.
pub(crate) async fn restart_on_panic<Run: Future<Output = ()>>(what: &'static str, run: impl Fn() -> Run) {
    while catch_panic(what, run()).await.is_none() {
        tokio::time::sleep(STORE_RETRY).await;
    }
}

pub(crate) fn note(what: &'static str) {
    METRICS.panics.inc();
    tracing::error!("{what} panicked; the server goes on");
}
