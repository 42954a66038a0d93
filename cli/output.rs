//! Prints to standard output and standard error. Unlike `println!`, these functions never panic.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

/// Prints and flushes `text`. A broken pipe, as in `oxo man | head`, is not an error.
pub(crate) fn print(text: impl Display) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub(crate) fn print_line(line: impl Display) -> io::Result<()> {
    print(format_args!("{line}\n"))
}

/// Prints a line and ignores any error, for a server or a bot that should keep running when it cannot print.
pub(crate) fn print_status(line: impl Display) {
    let _ = print_line(line);
}

/// Prints a line on standard error. A failure is ignored, because there is nowhere left to report it.
pub(crate) fn print_error(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
