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
        run_only_when_idle();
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

/// Gives the calling thread Linux's `SCHED_IDLE`. At any nice value it could keep a woken thread waiting for the rest
/// of its time slice, and under this policy it gives way at once.
fn run_only_when_idle() {
    #[cfg(target_os = "linux")]
    {
        use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};
        let (thread, idle) = (thread_priority::thread_native_id(), NormalThreadSchedulePolicy::Idle);
        let _ = thread_priority::set_thread_priority_and_policy(
            thread,
            ThreadPriority::Min,
            ThreadSchedulePolicy::Normal(idle),
        )
        .inspect_err(|error| tracing::debug!(%error, "a thread keeps its priority"));
    }
}

#[cfg(all(test, target_os = "linux"))]
#[tokio::test]
async fn the_work_runs_under_the_idle_policy() {
    let stat = run_at_low_priority(|| std::fs::read_to_string("/proc/thread-self/stat").unwrap()).await.unwrap();
    // Field 41 is the policy, and `SCHED_IDLE` is 5.
    assert_eq!(stat.split(' ').nth(40), Some("5"));
}
