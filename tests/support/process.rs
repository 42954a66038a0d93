//! Runs `oxo` commands as child processes, each with a temporary home folder.

use std::path::Path;
use std::process::{ExitStatus, Stdio};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use super::{eventually, with_timeout};

/// A temporary folder that is both `$HOME` and the working directory, so that no test touches the user's own files.
pub(crate) struct TempHome(TempDir);

/// A running `oxo` command. It is killed when this is dropped.
pub(crate) struct Process {
    child: Child,
    stdout: Lines<BufReader<ChildStdout>>,
    /// Everything that has been read from its standard output so far.
    pub output: String,
}

pub(crate) struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl TempHome {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Prepares an `oxo` command with a clean environment and all three streams piped.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oxo"));
        command.args(arguments).env_clear().env("HOME", self.path()).env("USER", "ada").current_dir(self.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        command
    }

    pub(crate) fn start(&self, arguments: &[&str]) -> Process {
        Process::start(self.command(arguments))
    }

    /// Runs `oxo play` with all of its input given at once, and returns what it printed.
    pub(crate) async fn play(&self, arguments: &[&str], input: &str) -> String {
        let mut process = self.start(&[&["play"], arguments].concat());
        process.write(input).await;
        let Finished { status, stdout, stderr } = process.finish().await;
        assert!(status.success(), "{stdout}{stderr}");
        stdout
    }
}

impl Process {
    pub(crate) fn start(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()).lines(), child, output: String::new() }
    }

    /// Writes to its standard input.
    pub(crate) async fn write(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).await.unwrap();
    }

    /// Reads standard output up to the next line that contains `words`, and returns the rest of that line.
    pub(crate) async fn expect(&mut self, words: &str) -> String {
        loop {
            let next = with_timeout(format!("{words:?} after:\n{}", self.output), self.stdout.next_line());
            let Some(line) = next.await.unwrap() else {
                let Finished { status, stdout, stderr } = self.finish().await;
                panic!("the process ended with {status} before it printed {words:?}:\n{stdout}{stderr}");
            };
            self.output += &format!("{line}\n");
            if let Some((_, rest)) = line.split_once(words) {
                return rest.into();
            }
        }
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// Sends SIGSTOP, and waits until every thread has stopped. Until then the process may still serve a request.
    pub(crate) async fn suspend(&self) {
        self.signal(Signal::STOP);
        let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG;
        eventually("the process to stop", async || waitid(WaitId::Pid(self.pid()), options).unwrap().is_some()).await;
    }

    pub(crate) fn pid(&self) -> Pid {
        pid_of(&self.child)
    }

    pub(crate) async fn kill(&mut self) {
        self.child.kill().await.unwrap();
    }

    /// Closes its standard input, and waits for it to exit.
    pub(crate) async fn finish(&mut self) -> Finished {
        drop(self.child.stdin.take());
        while let Some(line) =
            with_timeout(format!("the end of:\n{}", self.output), self.stdout.next_line()).await.unwrap()
        {
            self.output += &format!("{line}\n");
        }
        let mut stderr = String::new();
        if let Some(pipe) = &mut self.child.stderr {
            with_timeout("the end of standard error", pipe.read_to_string(&mut stderr)).await.unwrap();
        }
        Finished {
            status: with_timeout("the exit", self.child.wait()).await.unwrap(),
            stdout: self.output.clone(),
            stderr,
        }
    }
}

/// Sends SIGTERM to a child that was not started as a [`Process`].
pub(crate) fn terminate(child: &Child) {
    kill_process(pid_of(child), Signal::TERM).unwrap();
}

fn pid_of(child: &Child) -> Pid {
    Pid::from_raw(child.id().unwrap() as i32).unwrap()
}
