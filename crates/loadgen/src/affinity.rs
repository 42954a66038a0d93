//! CPU affinity for `--pin`: the server gets one core, and the load generator gets the others.

#[cfg(target_os = "linux")]
pub(crate) use linux::CorePartition;
#[cfg(not(target_os = "linux"))]
pub(crate) use unsupported::CorePartition;

#[cfg(target_os = "linux")]
mod linux {
    use std::io;

    use anyhow::{Context, Result};
    use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_setaffinity};

    /// The cores that this process may use, divided between the server and the load generator.
    pub(crate) struct CorePartition {
        server: CpuSet,
        load: CpuSet,
    }

    impl CorePartition {
        pub(crate) fn of_this_machine() -> Result<Self> {
            let (mut server, mut load) = (CpuSet::new(), sched_getaffinity(None)?);
            let first = (0..CpuSet::MAX_CPU).find(|&core| load.is_set(core)).filter(|_| load.count() > 1);
            let first = first.context("--pin needs two cores")?;
            server.set(first);
            load.unset(first);
            Ok(Self { server, load })
        }

        /// Calls `spawn` while this thread is pinned to the server's core, so that the child inherits that core. Then
        /// moves every thread of this process to the other cores.
        pub(crate) fn spawn_pinned<T>(&self, spawn: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
            sched_setaffinity(None, &self.server)?;
            let child = spawn();
            for thread in std::fs::read_dir("/proc/self/task")? {
                let id = thread?.file_name().to_str().and_then(|id| Pid::from_raw(id.parse().ok()?));
                match sched_setaffinity(id, &self.load) {
                    // The thread has exited since the list was read.
                    Err(rustix::io::Errno::SRCH) => {}
                    moved => moved?,
                }
            }
            child
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod unsupported {
    pub(crate) enum CorePartition {}

    impl CorePartition {
        pub(crate) fn of_this_machine() -> anyhow::Result<Self> {
            anyhow::bail!("--pin works only on Linux")
        }

        pub(crate) fn spawn_pinned<T>(&self, _: impl FnOnce() -> std::io::Result<T>) -> std::io::Result<T> {
            match *self {}
        }
    }
}
