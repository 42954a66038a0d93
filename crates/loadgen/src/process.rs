//! A process's CPU time and memory, as `/proc` reports them.

use std::time::Duration;

/// A process id. Every reading is `None` on a system without `/proc`.
#[derive(Clone, Copy)]
pub(crate) struct Process(pub u32);

impl Process {
    pub(crate) fn current() -> Self {
        Self(std::process::id())
    }

    /// The CPU time used so far, in user and kernel mode together.
    pub(crate) fn cpu_time(self) -> Option<Duration> {
        /// The unit of the times in `/proc/PID/stat`. It does not depend on the kernel's timer frequency.
        const TICK: Duration = Duration::from_millis(10);
        let stat = self.read_proc_file("stat")?;
        let user_and_system = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
        user_and_system.map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
    }

    /// The resident set size.
    pub(crate) fn resident_bytes(self) -> Option<u64> {
        let status = self.read_proc_file("status")?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim_end_matches("kB");
        Some(kib.trim().parse::<u64>().ok()? * 1024)
    }

    fn read_proc_file(self, name: &str) -> Option<String> {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.0)).ok()
    }
}
