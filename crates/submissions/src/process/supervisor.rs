//! The process between `oxo` and a program, which cleans up after the program whatever becomes of `oxo`.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions, getpid, kill_process_group, setrlimit, wait};
use walkdir::WalkDir;

use super::tree::{self, Tree};

/// The exit status for a program that could not be run, as in a shell.
pub(super) const CANNOT_RUN: u8 = 127;
/// A program that a signal ended exits with this plus the signal's number, as in a shell and in bubblewrap.
pub(super) const SIGNALLED: i32 = 128;
/// The most that a program may add to its scratch folder.
pub(super) const WRITTEN_BYTES: u64 = 256 << 20;

/// The supervisor's `main`. Its arguments are the scratch folder, the submission, the file to run in it, the core or an
/// empty word, and then the command.
pub fn supervise(arguments: &[OsString]) -> ExitCode {
    let [scratch, source, entry, core, command @ ..] = arguments else { return ExitCode::from(2) };
    let scratch = Path::new(scratch);
    core.to_str().and_then(|core| core.parse().ok()).into_iter().for_each(|core| tree::pin(None, core));
    let status = DirBuilder::new().mode(0o700).create(scratch).and_then(|()| {
        let status = fill_scratch(scratch, Path::new(source), entry).and_then(|()| run(scratch, command));
        end_descendants();
        remove_scratch(scratch);
        status
    });
    match status {
        Ok(status) => ExitCode::from(status.code().or(status.signal().map(|it| SIGNALLED + it)).unwrap_or(1) as u8),
        Err(error) => {
            // If this cannot be written, `oxo` has gone.
            let _ = writeln!(io::stderr(), "it cannot be run: {error}");
            ExitCode::from(CANNOT_RUN)
        }
    }
}

/// This process makes the copy because it has one thread. In `oxo`, another thread's fork could hold the new file open
/// for writing, and running it would then fail.
fn fill_scratch(scratch: &Path, source: &Path, entry: &OsStr) -> io::Result<()> {
    crate::submission::copy(source, scratch)?;
    fs::set_permissions(scratch.join(entry), Permissions::from_mode(0o700))
}

/// Runs the program until it exits, or until `oxo` closes its input.
fn run(scratch: &Path, command: &[OsString]) -> io::Result<ExitStatus> {
    // A process whose parent has ended becomes this one's child, so a daemon cannot leave the tree.
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(getpid()))?;
    // Lowering a limit fails only if it is lower already.
    for (resource, limit) in [(Resource::Core, 0), (Resource::Fsize, WRITTEN_BYTES)] {
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut child = Command::new(program).args(arguments).current_dir(scratch).process_group(0).spawn()?;
    let group = Pid::from_child(&child);
    let end_program = move || {
        let _ = kill_process_group(group, Signal::KILL);
        Tree::stop_below(getpid()).signal(Signal::KILL);
    };
    std::thread::spawn(move || {
        // With no events asked for, `poll` returns only when the pipe's other end is closed, and reads nothing.
        while poll(&mut [PollFd::new(&io::stdin(), PollFlags::empty())], None).is_err() {}
        end_program();
    });
    child.wait().inspect(|_| end_program())
}

fn end_descendants() {
    loop {
        let tree = Tree::stop_below(getpid());
        if tree.processes.is_empty() {
            return;
        }
        tree.signal(Signal::KILL);
        std::thread::sleep(Duration::from_micros(200));
        while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
    }
}

/// Removes the folder, even if the program has made parts of it read-only. What still stays is left to the system.
fn remove_scratch(scratch: &Path) {
    if fs::remove_dir_all(scratch).is_err() {
        let folders = WalkDir::new(scratch).into_iter().flatten().filter(|entry| entry.file_type().is_dir());
        folders.for_each(|folder| _ = fs::set_permissions(folder.path(), Permissions::from_mode(0o700)));
        let _ = fs::remove_dir_all(scratch);
    }
}
