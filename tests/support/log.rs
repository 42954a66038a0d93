//! Keeps a server's log out of the output of passing tests, and shows it with failing ones.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The file that a server's standard error goes to, over all of its restarts.
pub(super) struct ServerLog {
    path: PathBuf,
    /// Tells the logs apart when a test has several servers.
    address: String,
}

impl ServerLog {
    pub(super) fn new(folder: &Path, address: &str) -> Self {
        Self { path: folder.join("server.log"), address: address.into() }
    }

    pub(super) fn append(&self) -> File {
        File::options().create(true).append(true).open(&self.path).unwrap()
    }

    pub(super) fn read(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.path).unwrap_or_default()).into()
    }
}

impl Drop for ServerLog {
    fn drop(&mut self) {
        let log = self.read();
        // The test runner captures this, and prints it only if the test fails or `--show-output` is given.
        eprint!("---- log of the server at {} ----\n{log}", self.address);
        // The server survives a panic in one of its tasks, so a test could otherwise pass without noticing one.
        let has_panicked = log.lines().any(|line| line.contains("ERROR") && line.contains("panic"));
        assert!(!has_panicked || std::thread::panicking(), "the server at {} logged a panic", self.address);
    }
}
