//! Runs independent jobs on several threads.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Applies `work` to every job, and returns the results in the jobs' order. The calling thread runs `on_done` with the
/// number of finished jobs, each time that it grows.
pub(crate) fn map<J: Sync, R: Send>(
    jobs: &[J],
    threads: NonZeroUsize,
    work: impl Fn(&J) -> R + Sync,
    mut on_done: impl FnMut(usize),
) -> Vec<R> {
    let (next, work) = (&AtomicUsize::new(0), &work);
    let (sender, receiver) = mpsc::channel();
    let mut results = Vec::with_capacity(jobs.len());
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads.get().min(jobs.len())) {
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if jobs.get(index).is_none_or(|job| sender.send((index, work(job))).is_err()) {
                        break;
                    }
                }
            });
        }
        for result in receiver {
            results.push(result);
            on_done(results.len());
        }
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
