//! A connection pool for blocking database calls. Each connection has its own thread, and all take jobs from one queue.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::StoreError;
use super::sql::{Connection, Reader, Transaction};
use crate::common::low_priority::lower_thread_priority;
use crate::common::panics;

/// The queue is unbounded. That is safe because each socket and each actor waits for one job at a time.
pub(super) struct Pool {
    jobs: mpsc::Sender<Job>,
    threads: usize,
}

/// How a pool's threads compete for the processor with those that serve moves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Priority {
    Normal,
    Low,
}

enum Job {
    Work(Box<dyn FnOnce(&Connection) + Send>),
    /// Stops one thread. The sender is dropped once that thread's connection is closed.
    Close(oneshot::Sender<()>),
}

impl Pool {
    pub(super) fn start(connections: Vec<Connection>, priority: Priority) -> io::Result<Self> {
        let (jobs, waiting) = mpsc::channel();
        let threads = connections.len();
        let waiting = Arc::new(Mutex::new(waiting));
        for db in connections {
            let waiting = Arc::clone(&waiting);
            std::thread::Builder::new().name("oxo-pool".into()).spawn(move || {
                (priority == Priority::Low).then(|| lower_thread_priority(10));
                for job in std::iter::from_fn(|| waiting.lock().recv().ok()) {
                    match job {
                        Job::Work(work) => work(&db),
                        Job::Close(closed) => return drop((db, closed)),
                    }
                }
            })?;
        }
        Ok(Self { jobs, threads })
    }

    /// Runs a query in a read transaction, so that all its statements see the same snapshot.
    pub(super) fn read<T: Send + 'static, E: From<StoreError> + Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, E> + Send + 'static,
    ) -> impl Future<Output = Result<T, E>> {
        self.run(|db| {
            let snapshot = Transaction::for_reading(db)?;
            query(Reader(snapshot.0))
        })
    }

    /// Runs `work` on the next free connection. It is skipped if the caller has stopped waiting by then.
    pub(super) async fn run<T: Send + 'static, E: From<StoreError> + Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let (done, outcome) = oneshot::channel();
        let work = move |db: &Connection| {
            if !done.is_closed() {
                let outcome = catch_unwind(AssertUnwindSafe(|| work(db))).inspect_err(|_| panics::record("a query"));
                // The caller may have stopped waiting in the meantime.
                let _ = done.send(outcome.unwrap_or_else(|_| Err(StoreError::Panicked.into())));
            }
        };
        self.jobs.send(Job::Work(Box::new(work))).map_err(|_| StoreError::Closed)?;
        outcome.await.unwrap_or_else(|_| Err(StoreError::Closed.into()))
    }

    pub(super) async fn close(&self) {
        for _ in 0..self.threads {
            let (closed, has_closed) = oneshot::channel();
            // An error from either call only means that the thread has stopped.
            let _ = self.jobs.send(Job::Close(closed));
            let _ = has_closed.await;
        }
    }
}
