//! Shares the machine's cores out, so that no more programs start or think at once than there are cores.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Semaphore;

/// A queue for the cores, first come first served. Clones share it.
#[derive(Clone)]
pub struct Cores(Arc<Shared>);

struct Shared {
    permits: Arc<Semaphore>,
    /// The free cores' numbers. Each is `None` if programs are not confined to their cores.
    free: Mutex<Vec<Option<usize>>>,
    count: usize,
}

impl Cores {
    /// All the cores, or at most `most`. With all of them, a program is confined to its core, so that one with many
    /// threads cannot slow the others. With fewer, the system knows better which are idle.
    pub fn new(most: Option<usize>) -> Self {
        let usable = oxo_submissions::usable_cores();
        Self::of(match most {
            Some(most) if most < usable.len() => vec![None; most],
            _ => usable.into_iter().map(Some).collect(),
        })
    }

    /// All the cores, for a bot that has the machine to itself.
    pub fn unconfined() -> Self {
        Self::of(vec![None; oxo_submissions::usable_cores().len()])
    }

    fn of(free: Vec<Option<usize>>) -> Self {
        Self(Arc::new(Shared {
            permits: Arc::new(Semaphore::new(free.len())),
            count: free.len(),
            free: Mutex::new(free),
        }))
    }

    pub fn count(&self) -> usize {
        self.0.count
    }

    /// Waits for a core, and runs `work` on a thread that may block. The core stays taken until the work is done, even
    /// if this future is dropped.
    pub(crate) async fn run<T: Send + 'static>(&self, work: impl FnOnce(Option<usize>) -> T + Send + 'static) -> T {
        let permit = Arc::clone(&self.0.permits).acquire_owned().await.expect("the semaphore is never closed");
        let shared = Arc::clone(&self.0);
        let task = tokio::task::spawn_blocking(move || {
            let core = shared.free.lock().pop().flatten();
            let result = work(core);
            shared.free.lock().push(core);
            drop(permit);
            result
        });
        match task.await {
            Ok(result) => result,
            Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
            // The runtime is shutting down.
            Err(_) => std::future::pending().await,
        }
    }
}
