//! `oxo`'s side of a running program: its three pipes, and the checks of its limits.
//!
//! One thread polls all the pipes, and only during the program's turn. So a program that floods its output, or does not
//! read its input, blocks nothing.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, ioctl_fionread};
use rustix::process::{Pid, Signal, kill_process};

use super::limits::{UsageLimits, describe_exit};
use super::output::Output;
use super::tree::Tree;
use super::{NoAnswer, SUPERVISOR_ARGUMENT};
use crate::sandbox::{Launch, Sandbox};

/// How often a running program's use of memory is checked.
const CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// How often it is checked whether a program has read its first state.
const READ_POLL: Duration = Duration::from_millis(1);
/// The start of a longer line is output, and no part of an answer.
const LINE_BYTES: usize = 64 << 10;

/// A running program. Dropping this ends it, with all its children.
pub(crate) struct Process {
    /// What it has printed that was no answer.
    pub output: Output,
    supervisor: Child,
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    stderr: ChildStderr,
    unsent: Vec<u8>,
    /// What has been read from `stdout`, and not yet been taken as lines.
    unread: VecDeque<u8>,
    /// Its processes as they were when it was last paused.
    paused: Tree,
    limits: UsageLimits,
    next_check: Instant,
    stop: Arc<AtomicBool>,
}

impl Process {
    /// Starts the file `entry` of the submission at `source`.
    pub(crate) fn spawn(
        launch: Launch,
        source: &Path,
        entry: &OsStr,
        sandbox: &Sandbox,
        core: Option<usize>,
    ) -> io::Result<Self> {
        // On Linux this name still leads to the running binary after an upgrade has replaced its file.
        let binary = if cfg!(target_os = "linux") { PathBuf::from("/proc/self/exe") } else { std::env::current_exe()? };
        let mut command = Command::new(binary);
        command.arg0("oxo").arg(SUPERVISOR_ARGUMENT).args([&launch.scratch, source]).arg(entry);
        command.arg(core.map(|core| core.to_string()).unwrap_or_default()).args(launch.command);
        // In a group of its own it does not get the terminal's Ctrl-C, which would look like a crash.
        command.env_clear().envs(launch.environment).process_group(0);
        let mut supervisor = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = supervisor.stdin.take().zip(supervisor.stdout.take()).zip(supervisor.stderr.take());
        let ((stdin, stdout), stderr) = pipes.expect("all three were piped");
        ioctl_fionbio(&stdin, true).and(ioctl_fionbio(&stdout, true)).and(ioctl_fionbio(&stderr, true))?;
        Ok(Self {
            output: Output::default(),
            supervisor,
            stdin: Some(stdin),
            stdout,
            stderr,
            unsent: Vec::new(),
            unread: VecDeque::new(),
            paused: Tree::default(),
            limits: UsageLimits::new(sandbox.limits.memory_bytes, launch.scratch),
            next_check: Instant::now() + CHECK_INTERVAL,
            stop: Arc::clone(&sandbox.stop),
        })
    }

    /// Queues a request. Whatever the program has printed before it is no answer to it.
    pub(crate) fn send(&mut self, text: &str) {
        self.read_pipes();
        self.flush_unread();
        self.unsent.extend(text.bytes());
        self.write_pipe();
    }

    /// Lets a paused program run, on this core alone if one is given.
    pub(crate) fn resume(&mut self, core: Option<usize>) {
        core.into_iter().for_each(|core| self.paused.pin(core));
        self.paused.signal(Signal::CONT);
        self.next_check = Instant::now() + CHECK_INTERVAL;
    }

    /// Stops the program until [`Self::resume`], and checks its limits.
    pub(crate) fn pause(&mut self) -> Result<(), NoAnswer> {
        self.paused = Tree::stop_below(self.pid());
        self.read_pipes();
        self.flush_unread();
        self.limits.check(&self.paused).map_err(NoAnswer::Ended)
    }

    /// Waits until the program has begun to read its first request, which shows that it has started. Returns false at once
    /// on a system that cannot tell.
    pub(crate) fn wait_until_read(&mut self, sent_bytes: usize, deadline: Instant) -> Result<bool, NoAnswer> {
        let is_unread = |stdin: &ChildStdin| ioctl_fionread(stdin).is_ok_and(|count| count >= sent_bytes as u64);
        while cfg!(target_os = "linux") && self.stdin.as_ref().is_some_and(is_unread) && !self.unread.contains(&b'}') {
            self.flush_unread();
            self.step(deadline, READ_POLL)?;
        }
        Ok(cfg!(target_os = "linux"))
    }

    /// Waits for the first line of standard output that `parse` takes for an answer. The others are output.
    pub(crate) fn receive<T>(&mut self, deadline: Instant, parse: impl Fn(&str) -> Option<T>) -> Result<T, NoAnswer> {
        let mut outcome = Ok(());
        loop {
            while let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                let line = Vec::from_iter(self.unread.drain(..=end));
                match parse(&String::from_utf8_lossy(&line)) {
                    Some(answer) => return Ok(answer),
                    None => self.output.push(&line),
                }
            }
            let excess = self.unread.len().saturating_sub(LINE_BYTES);
            self.output.push(&Vec::from_iter(self.unread.drain(..excess)));
            outcome?;
            outcome = self.step(deadline, CHECK_INTERVAL);
        }
    }

    /// Waits up to `longest` for the pipes, and serves them. They are read before the deadline is looked at, so a delay of
    /// this process is not held against the program.
    fn step(&mut self, deadline: Instant, longest: Duration) -> Result<(), NoAnswer> {
        let wait = Timespec::try_from(deadline.saturating_duration_since(Instant::now()).min(longest)).ok();
        let mut pipes = vec![PollFd::new(&self.stdout, PollFlags::IN), PollFd::new(&self.stderr, PollFlags::IN)];
        pipes.extend(self.stdin.iter().filter(|_| !self.unsent.is_empty()).map(|it| PollFd::new(it, PollFlags::OUT)));
        // A wait that a signal cuts short is simply repeated.
        let _ = poll(&mut pipes, wait.as_ref());
        let now = Instant::now();
        self.write_pipe();
        // The supervisor holds the pipe too, so it closes only when everything has ended.
        if self.read_pipes() {
            while self.read_stderr() {}
            return Err(NoAnswer::Ended(describe_exit(self.supervisor.wait().ok(), &self.output.tail())));
        }
        if now >= self.next_check {
            self.next_check = now + CHECK_INTERVAL;
            self.limits.check(&Tree::below(self.pid())).map_err(NoAnswer::Ended)?;
        }
        if now >= deadline || self.stop.load(Relaxed) { Err(NoAnswer::Late) } else { Ok(()) }
    }

    /// Reads what each pipe holds. Returns whether standard output has ended.
    fn read_pipes(&mut self) -> bool {
        self.read_stderr();
        let mut buffer = [0; LINE_BYTES];
        self.stdout
            .read(&mut buffer)
            .inspect(|&count| self.unread.extend(&buffer[..count]))
            .is_ok_and(|count| count == 0)
    }

    /// Returns whether there was anything to read.
    fn read_stderr(&mut self) -> bool {
        let mut buffer = [0; LINE_BYTES];
        self.stderr.read(&mut buffer).inspect(|&count| self.output.push(&buffer[..count])).is_ok_and(|count| count > 0)
    }

    fn write_pipe(&mut self) {
        let Some(stdin) = self.stdin.as_mut().filter(|_| !self.unsent.is_empty()) else { return };
        match stdin.write(&self.unsent) {
            Ok(count) => _ = self.unsent.drain(..count),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.unsent.clear(),
            Err(_full) => {}
        }
    }

    fn flush_unread(&mut self) {
        self.output.push(self.unread.make_contiguous());
        self.unread.clear();
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.supervisor)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stdin = None;
        if matches!(self.supervisor.try_wait(), Ok(None)) {
            // Without a sandbox, a program could have stopped its supervisor.
            Tree::stop_below(self.pid()).signal(Signal::KILL);
            let _ = kill_process(self.pid(), Signal::CONT);
            let _ = self.supervisor.wait();
        }
    }
}
