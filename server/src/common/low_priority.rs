//! Runs heavy work on threads that give way to those which serve moves.

use oxo_protocol::{ErrorCode, Refusal};
use tokio::sync::oneshot;

/// Runs `work` on a new thread of the lowest priority. The caller bounds how many run at once, with a permit that `work`
/// owns: the thread goes on even if the caller stops waiting.
///
/// Tokio's blocking pool is not used, because a thread cannot get its priority back for the pool's other work.
pub(crate) async fn run_at_low_priority<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    let (done, outcome) = oneshot::channel();
    let thread = std::thread::Builder::new().name("oxo-background".into()).spawn(move || {
        lower_thread_priority(19);
        // The caller may have stopped waiting.
        let _ = done.send(work());
    });
    if let Err(error) = thread {
        tracing::warn!(%error, "a thread could not be started");
    }
    outcome.await.map_err(|_| Refusal::new(ErrorCode::Unavailable, "The server could not do that just now."))
}

/// Adds to the calling thread's nice value on Linux. Other systems would lower the whole process's priority, so there it
/// does nothing.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn lower_thread_priority(nice: i32) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(nice).inspect_err(|error| tracing::debug!(%error, "a thread keeps its priority"));
}
