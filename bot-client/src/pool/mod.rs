//! A fixed pool of threads for the engine's searches. `queue` decides which job runs next, and for how long.
//!
//! The threads give way to those that serve sockets: they yield often, and on Linux they have a lower priority.

mod queue;

use std::sync::Arc;
use std::time::{Duration, Instant};

use oxo_engine::{Budget, Engine};
use oxo_protocol::PlayerId;
use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;

use queue::{JobInfo, Lane, Owner, Queue};

/// An engine that has been unused for this long is dropped, to free the memory.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);

/// A queued search. It receives an engine, and a callback that says whether its time is up.
type Job = Box<dyn FnOnce(&mut Engine, &dyn Fn() -> bool) + Send>;

/// A pool of threads, each with an engine that uses at most [`Engine::DEFAULT_MEMORY`]. Clones share the threads, which
/// exit when the last clone is dropped.
#[derive(Clone)]
pub struct Pool {
    threads: Arc<CloseOnDrop>,
    owner: Owner,
}

/// Closes the queue when the last [`Pool`] is dropped. The threads hold [`Shared`] directly, so they do not keep it
/// open.
struct CloseOnDrop(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    /// For each [`Lane`], what its idle threads wait on.
    work_added: [Condvar; 2],
}

struct State {
    queue: Queue<Job>,
    /// For each [`Lane`], the engines that are not in use. The last one that was used is used next, so that one player
    /// alone needs the memory of only one.
    idle_engines: [Vec<(Instant, Engine)>; 2],
    is_closed: bool,
}

impl Pool {
    /// Starts a pool that runs one search for every two cores, and at most 8, for each player.
    pub fn for_this_machine() -> Self {
        Self::new(std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2).min(8)) as u32)
    }

    /// Starts a pool that runs this many searches at once for one player, and at least one. It has one more thread for
    /// other players' searches, and two for jobs that are quick or overdue.
    pub fn new(threads: u32) -> Self {
        let queue = Queue::new(threads.max(1));
        let lanes = [Lane::Deep, Lane::Quick].map(|lane| std::iter::repeat_n(lane, queue.threads(lane) as usize));
        let state = State { queue, idle_engines: Default::default(), is_closed: false };
        let shared = Arc::new(Shared { state: Mutex::new(state), work_added: Default::default() });
        for lane in lanes.into_iter().flatten() {
            let shared = Arc::clone(&shared);
            std::thread::spawn(move || shared.run_worker(lane));
        }
        Self { threads: Arc::new(CloseOnDrop(shared)), owner: None }
    }

    /// A handle to the same threads, whose jobs come out of `player`'s share of them.
    #[must_use]
    pub fn for_player(&self, player: PlayerId) -> Self {
        Self { threads: Arc::clone(&self.threads), owner: Some(player) }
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
        self.submit(Lane::Deep, most, within, work).await
    }

    /// Like [`Self::run`], for `work` that ends by itself within milliseconds. It waits for no long search.
    pub(crate) async fn run_quick<T: Send + 'static>(
        &self,
        within: Duration,
        work: impl FnOnce(&mut Engine, Budget<'_>) -> T + Send + 'static,
    ) -> Option<T> {
        self.submit(Lane::Quick, within, within, work).await
    }

    async fn submit<T: Send + 'static>(
        &self,
        lane: Lane,
        most: Duration,
        within: Duration,
        work: impl FnOnce(&mut Engine, Budget<'_>) -> T + Send + 'static,
    ) -> Option<T> {
        let (shared, (done, result)) = (&self.threads.0, oneshot::channel());
        let job: Job = Box::new(move |engine, is_time_up| {
            if !done.is_closed() {
                let began = Instant::now();
                let outcome =
                    work(engine, Budget::until(&|| done.is_closed() || began.elapsed() >= most || is_time_up()));
                // The caller may have dropped the future meanwhile.
                let _ = done.send(outcome);
            }
        });
        let arrived = Instant::now();
        shared.state.lock().queue.push(JobInfo { owner: self.owner, lane, arrived, deadline: arrived + within }, job);
        shared.wake(lane);
        result.await.ok()
    }
}

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.state.lock().is_closed = true;
        self.0.work_added.iter().for_each(|idle| _ = idle.notify_all());
    }
}

impl Shared {
    fn run_worker(&self, lane: Lane) {
        lower_thread_priority();
        let mut state = self.state.lock();
        while !state.is_closed {
            let now = Instant::now();
            let Some((info, job)) = state.queue.pop(lane, now) else {
                let engines = &mut state.idle_engines[lane as usize];
                engines.retain(|(used, _)| now - *used < IDLE_TIMEOUT);
                let overdue_at = state.queue.overdue_at().filter(|_| lane == Lane::Quick);
                self.work_added[lane as usize].wait_until(&mut state, overdue_at.unwrap_or(now + IDLE_TIMEOUT));
                continue;
            };
            let idle = state.idle_engines[lane as usize].pop().map(|(_, engine)| engine);
            let engine = parking_lot::MutexGuard::unlocked(&mut state, || self.run_job(lane, info, job, idle));
            state.idle_engines[lane as usize].extend(engine.map(|engine| (Instant::now(), engine)));
            state.queue.finish(lane, info.owner);
            (lane == Lane::Deep).then(|| self.wake(Lane::Quick));
        }
    }

    /// Wakes an idle thread of `lane`, and always a quick one, because those watch the deep jobs' deadlines too.
    fn wake(&self, lane: Lane) {
        self.work_added[lane as usize..].iter().for_each(|idle| _ = idle.notify_one());
    }

    /// Runs a job with `engine` or a new one, and returns that engine unless the job panicked.
    fn run_job(&self, lane: Lane, info: JobInfo, job: Job, engine: Option<Engine>) -> Option<Engine> {
        let memory = if lane == Lane::Deep { Engine::DEFAULT_MEMORY } else { 0 };
        let (mut engine, began) = (engine.unwrap_or_else(|| Engine::new(memory)), Instant::now());
        let is_time_up = || {
            // A lower priority alone would let this thread finish its time slice, milliseconds, before a move is served.
            std::thread::yield_now();
            began.elapsed() >= self.state.lock().queue.allowance(info, began)
        };
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| job(&mut engine, &is_time_up))).ok().map(|()| engine)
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
    async fn another_players_urgent_jobs_do_not_cut_a_long_one_short() {
        let pool = Pool::new(1);
        let long = start_endless_search(&pool).await;
        let hurried = pool.for_player(PlayerId(Default::default()));
        assert_eq!(soon(hurried.run(Duration::from_millis(20), search)).await, Some(true));
        assert_eq!(soon(hurried.run_quick(Duration::ZERO, search)).await, Some(true));
        assert!(!long.is_finished());
    }

    #[tokio::test]
    async fn a_panic_fails_only_its_own_job() {
        let pool = Pool::new(1);
        assert_eq!(pool.run(FOREVER, |_, _| panic!("on purpose")).await, None::<()>);
        assert_eq!(soon(pool.run(FOREVER, |_, _| 7)).await, Some(7));
    }
}
