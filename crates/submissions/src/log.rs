//! The log files that keep what bots print.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use oxo_protocol::printable;

/// A log that has reached this size is renamed to end in `.old`, in place of any earlier one.
const LOG_BYTES: u64 = 16 << 20;

/// Creates a folder, if need be, that only this user can open.
pub fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Appends to a file that only this user can read. It is one write, so games that end together are not mixed.
pub fn append_to_log(path: &Path, text: &str) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|file| file.len() >= LOG_BYTES) {
        fs::rename(path, path.with_added_extension("old"))?;
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)?.write_all(text.as_bytes())
}

/// A program's output as whole lines, with nothing in them that could steer a terminal.
pub fn readable(output: &[u8]) -> String {
    String::from_utf8_lossy(output).lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect()
}
