//! The threads that think: a fixed number, below the threads that serve sockets in priority, shared by deadline.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use oxo_engine::{Budget, Engine};
use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;

/// A thread that has had nothing to do for this long gives its engine's memory back.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);

type Job = Box<dyn FnOnce(&mut Engine, &dyn Fn() -> bool) + Send>;

/// Threads with an engine each, of at most [`Engine::DEFAULT_MEMORY`]. Clones share them, and they end with the last.
#[derive(Clone)]
pub struct Pool(Arc<CloseOnDrop>);

struct CloseOnDrop(Arc<Shared>);

struct Shared {
    threads: u32,
    queue: Mutex<Queue>,
    job_added: Condvar,
}

#[derive(Default)]
struct Queue {
    /// By deadline, and then in order of arrival.
    waiting: BTreeMap<(Instant, u64), Job>,
    arrivals: u64,
    is_closed: bool,
}

impl Pool {
    /// One thread for every two cores, and at most 8.
    pub fn for_this_machine() -> Self {
        Self::new(std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2).min(8)) as u32)
    }

    /// At least one thread.
    pub fn new(threads: u32) -> Self {
        let shared = Arc::new(Shared { threads: threads.max(1), queue: Mutex::default(), job_added: Condvar::new() });
        for _ in 0..shared.threads {
            let shared = Arc::clone(&shared);
            std::thread::spawn(move || shared.run_worker());
        }
        Self(Arc::new(CloseOnDrop(shared)))
    }

    /// Runs `work` with a budget that ends `within` from now: sooner if other work waits, and at once if this future is
    /// dropped. `None` if the work panicked.
    pub async fn run<T: Send + 'static>(
        &self,
        within: Duration,
        work: impl FnOnce(&mut Engine, Budget<'_>) -> T + Send + 'static,
    ) -> Option<T> {
        self.run_for(within, within, work).await
    }

    /// [`Self::run`] for work that needs only `most` of the time, and so need not hurry the others.
    pub async fn run_for<T: Send + 'static>(
        &self,
        most: Duration,
        within: Duration,
        work: impl FnOnce(&mut Engine, Budget<'_>) -> T + Send + 'static,
    ) -> Option<T> {
        let (shared, (done, result)) = (&self.0.0, oneshot::channel());
        let job: Job = Box::new(move |engine, is_time_up| {
            if !done.is_closed() {
                let began = Instant::now();
                let outcome =
                    work(engine, Budget::until(&|| done.is_closed() || began.elapsed() >= most || is_time_up()));
                // Whoever asked may have gone meanwhile.
                let _ = done.send(outcome);
            }
        });
        {
            let mut queue = shared.queue.lock();
            queue.arrivals += 1;
            let key = (Instant::now() + within, queue.arrivals);
            queue.waiting.insert(key, job);
        }
        shared.job_added.notify_one();
        result.await.ok()
    }
}

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.queue.lock().is_closed = true;
        self.0.job_added.notify_all();
    }
}

impl Shared {
    fn run_worker(&self) {
        lower_thread_priority();
        let mut engine = None;
        while let Some((deadline, job)) = self.next_job(&mut engine) {
            let (began, engine_in_use) = (Instant::now(), engine.get_or_insert_with(Engine::default));
            let work = std::panic::AssertUnwindSafe(|| job(engine_in_use, &|| self.is_time_up(began, deadline)));
            if std::panic::catch_unwind(work).is_err() {
                engine = None;
            }
        }
    }

    fn next_job(&self, engine: &mut Option<Engine>) -> Option<(Instant, Job)> {
        let mut queue = self.queue.lock();
        while !queue.is_closed {
            if let Some(((deadline, _), job)) = queue.waiting.pop_first() {
                return Some((deadline, job));
            }
            if self.job_added.wait_for(&mut queue, IDLE_TIMEOUT).timed_out() {
                *engine = None;
            }
        }
        None
    }

    /// The time up to the nearest deadline is shared equally with all the work that waits.
    fn is_time_up(&self, began: Instant, deadline: Instant) -> bool {
        let queue = self.queue.lock();
        let nearest = queue.waiting.keys().next().map_or(deadline, |&(other, _)| deadline.min(other));
        let sharers = self.threads + queue.waiting.len() as u32;
        began.elapsed() >= nearest.saturating_duration_since(began) * self.threads / sharers
    }
}

/// On Linux a priority belongs to the thread. Elsewhere it is the process's, and is left alone.
fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(10) {
        tracing::debug!(%error, "cannot lower a thinking thread's priority");
    }
}

#[cfg(test)]
mod tests {
    use oxo_rules::{Game, Rules, Seat};

    use super::*;

    const FOREVER: Duration = Duration::from_secs(86_400);

    /// Searches until the budget ends.
    fn search(engine: &mut Engine, budget: Budget<'_>) -> bool {
        engine.analyse(&Game::new(Rules::new(20, 5, 2).unwrap(), Seat::FIRST), budget).is_some()
    }

    async fn start_endless_search(pool: &Pool) -> tokio::task::JoinHandle<Option<bool>> {
        let (pool, (begun, has_begun)) = (pool.clone(), oneshot::channel());
        let work = |engine: &mut Engine, budget: Budget<'_>| begun.send(()).is_ok() && search(engine, budget);
        let task = tokio::spawn(async move { pool.run(FOREVER, work).await });
        has_begun.await.unwrap();
        task
    }

    async fn soon<T>(future: impl Future<Output = T>) -> T {
        tokio::time::timeout(Duration::from_secs(30), future).await.expect("the thread comes free")
    }

    #[tokio::test]
    async fn thinking_stops_when_nobody_waits_for_it() {
        let pool = Pool::new(1);
        start_endless_search(&pool).await.abort();
        assert_eq!(soon(pool.run(FOREVER, |_, _| 7)).await, Some(7));
    }

    #[tokio::test]
    async fn a_long_job_is_cut_short_for_an_urgent_one() {
        let pool = Pool::new(1);
        let long = start_endless_search(&pool).await;
        assert_eq!(soon(pool.run(Duration::from_millis(20), search)).await, Some(true));
        assert_eq!(soon(long).await.unwrap(), Some(true));
    }

    #[tokio::test]
    async fn a_panic_fails_only_its_own_job() {
        let pool = Pool::new(1);
        assert_eq!(pool.run(FOREVER, |_, _| panic!("on purpose")).await, None::<()>);
        assert_eq!(soon(pool.run(FOREVER, |_, _| 7)).await, Some(7));
    }
}
