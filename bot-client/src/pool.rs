//! A fixed pool of threads for the engine's searches.
//!
//! Jobs run in order of deadline, and a running job is cut short to leave time for those that wait. On Linux the
//! threads have a lower priority than those that serve sockets.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use oxo_engine::{Budget, Engine};
use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;

/// A thread that has been idle for this long drops its engine, to free the memory.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);

/// A queued search. It receives the thread's engine, and a callback that says whether its time is up.
type Job = Box<dyn FnOnce(&mut Engine, &dyn Fn() -> bool) + Send>;

/// A pool of threads, each with an engine that uses at most [`Engine::DEFAULT_MEMORY`]. Clones share the threads, which
/// exit when the last clone is dropped.
#[derive(Clone)]
pub struct Pool(Arc<CloseOnDrop>);

/// Closes the queue when the last [`Pool`] is dropped. The threads hold [`Shared`] directly, so they do not keep it
/// open.
struct CloseOnDrop(Arc<Shared>);

struct Shared {
    threads: u32,
    queue: Mutex<Queue>,
    job_added: Condvar,
}

#[derive(Default)]
struct Queue {
    /// The queued jobs, ordered by deadline and then by arrival.
    waiting: BTreeMap<(Instant, u64), Job>,
    arrivals: u64,
    is_closed: bool,
}

impl Pool {
    /// Starts a pool with one thread for every two cores, and at most 8.
    pub fn for_this_machine() -> Self {
        Self::new(std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2).min(8)) as u32)
    }

    /// Starts a pool with this many threads, and at least one.
    pub fn new(threads: u32) -> Self {
        let shared = Arc::new(Shared { threads: threads.max(1), queue: Mutex::default(), job_added: Condvar::new() });
        for _ in 0..shared.threads {
            let shared = Arc::clone(&shared);
            std::thread::spawn(move || shared.run_worker());
        }
        Self(Arc::new(CloseOnDrop(shared)))
    }

    /// Runs `work` on one of the threads, with a budget that ends `within` from now. The budget ends sooner if other
    /// jobs are waiting, and at once if this future is dropped. Returns `None` if `work` panics.
    pub async fn run<T: Send + 'static>(
        &self,
        within: Duration,
        work: impl FnOnce(&mut Engine, Budget<'_>) -> T + Send + 'static,
    ) -> Option<T> {
        self.run_for(within, within, work).await
    }

    /// Like [`Self::run`], but `work` runs for at most `most`. A short job can thus have a later deadline, so that it
    /// does not cut other jobs short.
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
                // The caller may have dropped the future meanwhile.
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

    /// Blocks until there is a job, and drops `engine` if that takes long. Returns `None` once the pool is closed.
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

    /// Whether a running job has used its share of the time. The threads' time until the nearest deadline is divided
    /// equally among the running and the waiting jobs.
    fn is_time_up(&self, began: Instant, deadline: Instant) -> bool {
        let queue = self.queue.lock();
        let nearest = queue.waiting.keys().next().map_or(deadline, |&(other, _)| deadline.min(other));
        let sharers = self.threads + queue.waiting.len() as u32;
        began.elapsed() >= nearest.saturating_duration_since(began) * self.threads / sharers
    }
}

/// Lowers the calling thread's priority on Linux. Other systems would lower the whole process's, so there it does
/// nothing.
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
