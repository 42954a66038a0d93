//! The processes below a given one, as Linux shows them in `/proc`. On other systems the tree is always empty.

use std::collections::HashSet;
use std::fs;

use rustix::process::{Pid, Signal, kill_process};

/// A walk ends once it has found this many processes, so that a fork bomb cannot keep it going.
const WALK_LIMIT: usize = 4096;

#[derive(Default)]
pub(super) struct Tree {
    pub processes: Vec<Pid>,
    threads: Vec<Pid>,
}

impl Tree {
    pub(super) fn below(root: Pid) -> Self {
        Self::walk(root, |_| {})
    }

    /// Stops every process below `root`. Each is stopped before its children are listed, so that few can slip through.
    pub(super) fn stop_below(root: Pid) -> Self {
        Self::walk(root, |pid| _ = kill_process(pid, Signal::STOP))
    }

    fn walk(root: Pid, visit: impl Fn(Pid)) -> Self {
        let (mut tree, mut waiting, mut seen) = (Self::default(), vec![root], HashSet::new());
        let number = |text: &str| text.parse().ok().and_then(Pid::from_raw);
        while let Some(parent) = waiting.pop().filter(|_| tree.processes.len() < WALK_LIMIT) {
            // An error means that the process has just ended.
            for task in fs::read_dir(format!("/proc/{}/task", parent.as_raw_pid())).into_iter().flatten().flatten() {
                tree.threads.extend(number(&task.file_name().to_string_lossy()).filter(|_| parent != root));
                let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
                for child in children.split_whitespace().filter_map(number).filter(|&it| seen.insert(it)) {
                    visit(child);
                    tree.processes.push(child);
                    waiting.push(child);
                }
            }
        }
        tree
    }

    /// Signals each process, and ignores those that have ended.
    pub(super) fn signal(&self, signal: Signal) {
        self.processes.iter().for_each(|&pid| _ = kill_process(pid, signal));
    }

    /// Whether the processes use more than `limit` bytes, or one of them has done so. A peak shows however seldom it is
    /// looked at. Pages that forked processes share count once, which is slow to measure, and so is done last.
    pub(super) fn exceeds_memory(&self, limit: u64) -> bool {
        let bytes = |file: &'static str, field: &'static str| {
            self.processes.iter().filter_map(move |pid| {
                let text = fs::read_to_string(format!("/proc/{}/{file}", pid.as_raw_pid())).ok()?;
                Some(text.split_once(field)?.1.split_whitespace().next()?.parse::<u64>().ok()? << 10)
            })
        };
        let peaks = Vec::from_iter(bytes("status", "\nVmHWM:"));
        let is_shared_too_much = || {
            let shares = Vec::from_iter(bytes("smaps_rollup", "\nPss:"));
            // A process that hides its share is judged by its peak.
            shares.len() < peaks.len() || shares.iter().sum::<u64>() > limit
        };
        peaks.iter().any(|&peak| peak > limit) || peaks.iter().sum::<u64>() > limit && is_shared_too_much()
    }

    /// Confines every thread to one core.
    pub(super) fn pin(&self, core: usize) {
        self.threads.iter().for_each(|&thread| pin(Some(thread), core));
    }
}

/// Confines a thread, or the calling one, to one core. A failure costs only some fairness, and is ignored.
#[cfg(target_os = "linux")]
pub(super) fn pin(thread: Option<Pid>, core: usize) {
    let mut cores = rustix::thread::CpuSet::new();
    cores.set(core);
    let _ = rustix::thread::sched_setaffinity(thread, &cores);
}

#[cfg(not(target_os = "linux"))]
pub(super) fn pin(_: Option<Pid>, _: usize) {}

/// The numbers of the cores that this process may use. Under a container's quota, it has only as many as that is worth.
pub fn usable_cores() -> Vec<usize> {
    let count = std::thread::available_parallelism().map_or(1, usize::from);
    #[cfg(target_os = "linux")]
    if let Ok(allowed) = rustix::thread::sched_getaffinity(None) {
        return (0..rustix::thread::CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).take(count).collect();
    }
    (0..count).collect()
}
