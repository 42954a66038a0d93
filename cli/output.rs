//! Printing. A reader that has gone, as `head` does, is no failure.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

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

/// For a program that has better to do than to stop when it cannot print.
pub(crate) fn print_status(line: impl Display) {
    let _ = print_line(line);
}

/// On standard error. If that fails, there is nowhere left to say so.
pub(crate) fn print_error(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
