//! An external engine's child process, as lines of text in and out.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::error::ExternalEngineError;
use super::transport::{Transport, answer_to};

/// How long an engine has to exit after `END` before it is killed.
const EXIT_TIMEOUT: Duration = Duration::from_millis(200);
/// How often a wait for an answer checks whether it is to stop.
const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(50);
const MAX_LINE_BYTES: u64 = 64 * 1024;

/// An engine's command, which is run again after each fault.
#[doc(hidden)]
pub struct EngineCommand {
    command: String,
    process: Option<Process>,
    /// Every wait for the engine fails once this is set.
    pub(super) stop: Arc<AtomicBool>,
}

impl EngineCommand {
    pub(super) fn spawn(command: &str) -> Result<Self, ExternalEngineError> {
        Ok(Self { command: command.into(), process: Some(Process::spawn(command)?), stop: Arc::default() })
    }
}

impl Transport for EngineCommand {
    fn ask(&mut self, lines: &str, timeout: Duration) -> Result<String, ExternalEngineError> {
        let process = self.process.take().map_or_else(|| Process::spawn(&self.command), Ok)?;
        self.process.insert(process).ask(lines, timeout, &self.stop)
    }

    fn end(&mut self) {
        self.process = None;
    }
}

/// A running engine. Dropping this sends it `END` and then kills it.
struct Process {
    child: Child,
    input: ChildStdin,
    /// The engine's answers. A thread reads them, so that waiting for one can time out.
    lines: Receiver<String>,
}

impl Process {
    /// `command` is the path of a file, or else is split into words by shell rules. No shell runs it.
    fn spawn(command: &str) -> Result<Self, ExternalEngineError> {
        let failed = |cause| ExternalEngineError::Spawn(command.into(), cause);
        // With a folder in front, a bare file name is not looked up in `PATH`.
        let file = Path::new(".").join(command);
        let split = || shlex::split(command).unwrap_or_default().into_iter().map(PathBuf::from).collect();
        let words: Vec<_> = if file.is_file() { vec![file] } else { split() };
        let (program, arguments) =
            words.split_first().ok_or_else(|| failed(std::io::Error::other("it is empty, or a quote is open")))?;
        let mut command = Command::new(program);
        // Ctrl-C would otherwise reach the engine too, and its exit would look like a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(failed)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        let (sender, lines) = mpsc::sync_channel(16);
        std::thread::spawn(move || forward_answers(BufReader::new(output), &sender));
        Ok(Self { child, input, lines })
    }

    /// Sends `lines`, and waits for the answer. A broken pipe is ignored, so that the engine's last words are reported.
    fn ask(&mut self, lines: &str, timeout: Duration, stop: &AtomicBool) -> Result<String, ExternalEngineError> {
        if self.input.write_all(lines.as_bytes()).is_err_and(|error| error.kind() != std::io::ErrorKind::BrokenPipe) {
            return Err(ExternalEngineError::Exited);
        }
        // If no answer comes, the last other line was probably meant as one, and the error quotes it.
        let (asked, mut other) = (Instant::now(), None);
        while !stop.load(Relaxed) {
            match self.lines.recv_timeout(timeout.saturating_sub(asked.elapsed()).min(STOP_CHECK_INTERVAL)) {
                Ok(line) if answer_to(lines, &line).is_some() => return Ok(line),
                Ok(line) => other = Some(line),
                Err(RecvTimeoutError::Disconnected) => return other.ok_or(ExternalEngineError::Exited),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if asked.elapsed() >= timeout {
                return other.ok_or(ExternalEngineError::Hung(timeout));
            }
        }
        Err(ExternalEngineError::Stopped)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Errors are ignored, because each of these steps fails only if the engine has already exited.
        let _ = self.input.write_all(b"END\n");
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok()
            && Instant::now() < deadline
        {}
        // An engine may be a script that starts the real one, so its whole process group is killed.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Sends the engine's output to the channel line by line, skipping its `MESSAGE` and `DEBUG` log lines.
fn forward_answers(mut output: impl BufRead, answers: &mpsc::SyncSender<String>) {
    let mut bytes = Vec::new();
    while output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        let line: String = String::from_utf8_lossy(&std::mem::take(&mut bytes)).trim().chars().take(200).collect();
        let is_log_line = ["MESSAGE", "DEBUG"].iter().any(|word| line.to_ascii_uppercase().starts_with(word));
        if !line.is_empty() && !is_log_line && answers.send(line).is_err() {
            return;
        }
    }
}
