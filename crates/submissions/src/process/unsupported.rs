//! What stands in for the process on a system without Unix's signals and pipes: every start fails, and says so.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use super::NoAnswer;
use super::output::Output;
use crate::sandbox::{Launch, Sandbox};

pub(crate) struct Process {
    pub output: Output,
    never: std::convert::Infallible,
}

impl Process {
    pub(crate) fn spawn(_: Launch, _: &Path, _: &OsStr, _: &Sandbox, _: Option<usize>) -> io::Result<Self> {
        Err(io::Error::other("submissions need Linux or macOS. On Windows, run oxo in WSL"))
    }

    pub(crate) fn send(&mut self, _: &str) {}

    pub(crate) fn resume(&mut self, _: Option<usize>) {}

    pub(crate) fn pause(&mut self) -> Result<(), NoAnswer> {
        match self.never {}
    }

    pub(crate) fn wait_until_read(&mut self, _: usize, _: Instant) -> Result<bool, NoAnswer> {
        match self.never {}
    }

    pub(crate) fn receive<T>(&mut self, _: Instant, _: impl Fn(&str) -> Option<T>) -> Result<T, NoAnswer> {
        match self.never {}
    }
}

pub fn supervise(_: &[OsString]) -> ExitCode {
    ExitCode::FAILURE
}

pub fn usable_cores() -> Vec<usize> {
    (0..std::thread::available_parallelism().map_or(1, usize::from)).collect()
}
