//! Searches on several threads, by "lazy SMP".
//!
//! Each thread searches the whole position, and they share only the transposition table. Their evaluations have
//! different noise, so they soon look at different moves, and find results that the others can use.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::plan::{Plan, RootLine, analyses};
use crate::analysis::Request;
use crate::budget::Budget;
use crate::verdict::PROVED;

/// What one thread is given.
pub(crate) struct Task<'a> {
    pub plan: Plan,
    pub seed: u64,
    pub budget: Budget<'a>,
    pub on_progress: &'a dyn Fn(&[RootLine]),
}

/// Sets its flag when it is dropped, so that the helpers stop even if the main search panics.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Runs `search` on each thread, and returns the best lines. One of the threads is the caller's. Only that one polls the
/// request's budget, and the others stop when it returns.
pub(crate) fn search_on_threads(
    threads: NonZeroUsize,
    plan: Plan,
    request: Request<'_>,
    search: impl Fn(Task<'_>) -> Vec<RootLine> + Sync,
) -> Vec<RootLine> {
    let (Request { seed, budget, .. }, is_over) = (request, AtomicBool::new(false));
    let help = &|number: u64| {
        let is_over = || is_over.load(Relaxed);
        search(Task { plan, seed: seed ^ number, budget: Budget::until(&is_over), on_progress: &|_| {} })
    };
    let on_progress = &|lines: &[_]| (request.on_progress)(&analyses(lines));
    let results = std::thread::scope(|scope| {
        let stop = StopOnDrop(&is_over);
        let helpers = Vec::from_iter((1..threads.get() as u64).map(|number| scope.spawn(move || help(number))));
        let main = search(Task { plan, seed, budget, on_progress });
        drop(stop);
        let helped = helpers.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Vec::from_iter(helped.chain([main]))
    });
    let nodes = results.iter().map(|lines| lines[0].nodes).sum();
    // A helper that has proved more, or gone deeper, knows better. A tie goes to the main thread, which is last.
    let merit = |lines: &Vec<RootLine>| {
        let (best, last) = (&lines[0], &lines[lines.len() - 1]);
        (lines.len(), last.is_solved, best.score.max(PROVED - 1), best.score <= -PROVED, last.depth)
    };
    let mut lines = results.into_iter().max_by_key(merit).expect("there is a thread");
    lines.iter_mut().for_each(|it| it.nodes = nodes);
    lines
}
