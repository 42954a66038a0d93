//! Standard input and output for the line client.
//!
//! A script sends all its lines at once, and a person may type ahead. Lines that arrive before their prompt are
//! buffered in order.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use tokio::sync::mpsc;

use crate::error::Halt;

/// The capacity of the input channel and of the type-ahead buffer. When both are full, standard input is not read.
const MAX_BUFFERED_LINES: usize = 1024;
/// The maximum length of an input line. The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 8 * 1024;

pub(super) struct Console {
    input: mpsc::Receiver<String>,
    /// Lines that have been received and are waiting for a later prompt.
    type_ahead: VecDeque<String>,
    /// Whether both input and output are terminals.
    is_interactive: bool,
    /// Whether a prompt has been printed and is still waiting for its answer.
    in_prompt: bool,
    /// The message to print on leaving a game or the program, for whatever reason.
    pub exit_message: Option<String>,
}

impl Console {
    pub(super) fn open() -> Self {
        let (lines, input) = mpsc::channel(MAX_BUFFERED_LINES);
        // A read of standard input cannot be cancelled, so it runs on a detached thread that does not delay the exit.
        std::thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Some(line) = read_line(&mut stdin)
                && lines.blocking_send(line).is_ok()
            {}
        });
        let is_interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        Self { input, type_ahead: VecDeque::new(), is_interactive, in_prompt: false, exit_message: None }
    }

    pub(super) fn is_interactive(&self) -> bool {
        self.is_interactive
    }

    pub(super) fn is_in_prompt(&self) -> bool {
        self.in_prompt
    }

    pub(super) fn print(&mut self, text: impl Display) {
        let ends_prompt = std::mem::take(&mut self.in_prompt) && self.is_interactive;
        write(format_args!("{}{text}\n", if ends_prompt { "\n" } else { "" }));
    }

    pub(super) fn print_all(&mut self, lines: impl IntoIterator<Item = impl Display>) {
        lines.into_iter().for_each(|line| self.print(line));
    }

    /// Prints a prompt. In a pipe it ends with a newline, because no echoed answer will end the line.
    pub(super) fn prompt(&mut self, text: impl Display) {
        write(format_args!("{text}{}", if self.is_interactive { " " } else { "\n" }));
        self.in_prompt = true;
    }

    /// Repeats the prompt until `parse` accepts the answer, and prints the reason for each rejection.
    pub(super) async fn ask<T>(
        &mut self,
        prompt: impl Display,
        mut parse: impl FnMut(&str) -> Result<T, String>,
    ) -> Result<T, Halt> {
        loop {
            self.prompt(&prompt);
            match parse(&self.next_line().await.ok_or(Halt::Quit)?) {
                Ok(answer) => return Ok(answer),
                Err(reason) => self.print(reason),
            }
        }
    }

    /// Returns the oldest unused line, or `None` at the end of the input. It is cancel-safe.
    pub(super) async fn next_line(&mut self) -> Option<String> {
        let Some(line) = self.type_ahead.pop_front() else { return self.next_unbuffered_line().await };
        if std::mem::take(&mut self.in_prompt) && self.is_interactive {
            self.print(oxo_protocol::printable(&line));
        }
        Some(line)
    }

    /// Returns the next line of input, skipping those in the type-ahead buffer. It is cancel-safe.
    pub(super) async fn next_unbuffered_line(&mut self) -> Option<String> {
        if self.type_ahead.len() >= MAX_BUFFERED_LINES {
            return std::future::pending().await;
        }
        let line = self.input.recv().await?;
        self.in_prompt = false;
        Some(line)
    }

    /// Moves every line received so far into the type-ahead buffer, for later prompts.
    pub(super) fn buffer_typed_lines(&mut self) {
        while self.type_ahead.len() < MAX_BUFFERED_LINES
            && let Ok(line) = self.input.try_recv()
        {
            self.type_ahead.push_back(line);
        }
    }

    /// Adds `line` to the end of the type-ahead buffer.
    pub(super) fn defer(&mut self, line: String) {
        self.type_ahead.push_back(line);
    }

    /// Drops what a person typed ahead, because it was meant for a position that will not occur. A script's lines are
    /// kept, because its author planned all of them.
    pub(super) fn discard_type_ahead(&mut self) {
        if self.is_interactive {
            self.type_ahead.clear();
        }
    }

    /// Puts `line` back, so that it is the next one read.
    pub(super) fn unread(&mut self, line: String) {
        self.type_ahead.push_front(line);
    }

    pub(super) fn peek(&self) -> Option<&str> {
        self.type_ahead.front().map(String::as_str)
    }

    /// Prints the exit message if there is one, and otherwise ends the line of an open prompt.
    pub(super) fn print_exit_message(&mut self) {
        match self.exit_message.take() {
            Some(exit_message) => self.print(exit_message),
            None if self.in_prompt && self.is_interactive => write(format_args!("\n")),
            None => {}
        }
    }
}

/// Reads one line, trimmed and without the byte order mark that some editors put at the start of a file.
fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
    if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').trim().into())
}

/// Writes to standard output and ignores errors. If the reader has closed the pipe, as `head` does, the script's
/// remaining moves are still played.
fn write(text: std::fmt::Arguments<'_>) {
    let mut stdout = io::stdout().lock();
    let _ = stdout.write_fmt(text).and_then(|()| stdout.flush());
}
