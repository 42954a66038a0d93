//! A process's CPU time and memory, as `/proc` reports them.

use std::time::Duration;

/// Its figures are `None` on a system without `/proc`.
#[derive(Clone, Copy)]
pub(crate) struct Process(pub u32);

impl Process {
    pub(crate) fn current() -> Self {
        Self(std::process::id())
    }

    /// The time that it has run for, the kernel's work for it included.
    pub(crate) fn cpu_time(self) -> Option<Duration> {
        /// Linux shows these times in hundredths of a second, whatever its own tick.
        const TICK: Duration = Duration::from_millis(10);
        let stat = self.read_proc_file("stat")?;
        let user_and_system = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
        user_and_system.map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
    }

    pub(crate) fn resident_bytes(self) -> Option<u64> {
        let status = self.read_proc_file("status")?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim_end_matches("kB");
        Some(kib.trim().parse::<u64>().ok()? * 1024)
    }

    fn read_proc_file(self, name: &str) -> Option<String> {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.0)).ok()
    }
}
