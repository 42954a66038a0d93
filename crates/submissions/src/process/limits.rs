//! The checks of what a program uses, and the words for how it ended.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use walkdir::WalkDir;

use super::supervisor::{CANNOT_RUN, SIGNALLED, WRITTEN_BYTES};
use super::tree::Tree;

/// The most processes that a program may have at a time, counting those of its sandbox.
const PROCESSES: usize = 64;
/// The most files in a scratch folder.
const FILES: usize = 20_000;
/// How often the scratch folder is measured.
const DISK_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct UsageLimits {
    memory_bytes: u64,
    scratch: PathBuf,
    next_disk_check: Instant,
}

impl UsageLimits {
    pub(super) fn new(memory_bytes: u64, scratch: PathBuf) -> Self {
        Self { memory_bytes, scratch, next_disk_check: Instant::now() + DISK_INTERVAL }
    }

    /// Fails with a phrase that names the limit which the program has broken.
    pub(super) fn check(&mut self, tree: &Tree) -> Result<(), String> {
        if tree.processes.len() > PROCESSES {
            Err(format!("started more than {PROCESSES} processes"))
        } else if tree.exceeds_memory(self.memory_bytes) {
            Err(format!("used more than {} MiB of memory", self.memory_bytes >> 20))
        } else if Instant::now() >= self.next_disk_check && self.is_scratch_full() {
            Err(format!("filled its scratch folder with more than {} MiB or {FILES} files", (2 * WRITTEN_BYTES) >> 20))
        } else {
            Ok(())
        }
    }

    /// The submission's own files may take as much as the program may write.
    fn is_scratch_full(&mut self) -> bool {
        let files = Vec::from_iter(WalkDir::new(&self.scratch).into_iter().flatten().take(FILES + 1));
        let bytes: u64 = files.iter().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum();
        self.next_disk_check = Instant::now() + DISK_INTERVAL;
        files.len() > FILES || bytes > 2 * WRITTEN_BYTES
    }
}

/// Says how a program ended. Its `output` is private, so of that only a line which reports an error is quoted.
pub(super) fn describe_exit(status: Option<ExitStatus>, output: &str) -> String {
    let code = status.and_then(|status| status.code());
    let how = match code.map(|code| (code, Signal::from_named_raw(code - SIGNALLED))) {
        Some((_, Some(Signal::SEGV))) => "ended with a segmentation fault".into(),
        Some((_, Some(Signal::XFSZ))) => format!("wrote a file of more than {} MiB", WRITTEN_BYTES >> 20),
        Some((_, Some(signal))) => format!("was ended by signal {}", signal.as_raw()),
        Some((code, None)) => format!("exited with status {code} before it answered"),
        None => "was killed".into(),
    };
    let could_not_run = code.is_some_and(|code| (i32::from(CANNOT_RUN) - 1..=CANNOT_RUN.into()).contains(&code));
    let is_error =
        |line: &&str| could_not_run || ["Error", "Exception", "panic"].iter().any(|word| line.contains(word));
    let mut unindented = output.lines().rev().take(20).filter(|line| line.starts_with(|c: char| !c.is_whitespace()));
    unindented.find(is_error).map_or(how.clone(), |line| format!("{how}: {line}"))
}
