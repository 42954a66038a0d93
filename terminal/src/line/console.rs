//! Lines in and out. Lines that come before they are asked for are kept, in order.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use tokio::sync::mpsc;

use crate::error::Halt;

/// Lines that are read before they are asked for. Past this the input waits.
const MAX_BUFFERED_LINES: usize = 1024;
/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 8 * 1024;

pub(super) struct Console {
    input: mpsc::Receiver<String>,
    /// Lines that wait for a prompt.
    type_ahead: VecDeque<String>,
    is_interactive: bool,
    /// Whether the cursor stands behind a prompt.
    in_prompt: bool,
    /// Said on leaving, however that comes about.
    pub exit_message: Option<String>,
}

impl Console {
    pub(super) fn open() -> Self {
        let (lines, input) = mpsc::channel(MAX_BUFFERED_LINES);
        // A thread of its own, because a read of standard input cannot be cancelled and must not hold up the exit.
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

    /// In a pipe the prompt is a whole line, as nothing echoes the answer.
    pub(super) fn prompt(&mut self, text: impl Display) {
        write(format_args!("{text}{}", if self.is_interactive { " " } else { "\n" }));
        self.in_prompt = true;
    }

    /// Asks until `parse` is content, giving its reason each time that it is not.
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

    /// The oldest line that has not been used, or `None` at the end of the input. Safe to cancel.
    pub(super) async fn next_line(&mut self) -> Option<String> {
        let Some(line) = self.type_ahead.pop_front() else { return self.next_unbuffered_line().await };
        if std::mem::take(&mut self.in_prompt) && self.is_interactive {
            self.print(oxo_protocol::printable(&line));
        }
        Some(line)
    }

    /// The next line that has not been set aside. Safe to cancel.
    pub(super) async fn next_unbuffered_line(&mut self) -> Option<String> {
        if self.type_ahead.len() >= MAX_BUFFERED_LINES {
            return std::future::pending().await;
        }
        let line = self.input.recv().await?;
        self.in_prompt = false;
        Some(line)
    }

    /// Keeps all that has been typed so far for later prompts.
    pub(super) fn buffer_typed_lines(&mut self) {
        while self.type_ahead.len() < MAX_BUFFERED_LINES
            && let Ok(line) = self.input.try_recv()
        {
            self.type_ahead.push_back(line);
        }
    }

    pub(super) fn defer(&mut self, line: String) {
        self.type_ahead.push_back(line);
    }

    /// What a person typed for a position that will not come is void. A script's lines are all meant.
    pub(super) fn discard_type_ahead(&mut self) {
        if self.is_interactive {
            self.type_ahead.clear();
        }
    }

    /// Makes `line` the next one again.
    pub(super) fn unread(&mut self, line: String) {
        self.type_ahead.push_front(line);
    }

    pub(super) fn peek(&self) -> Option<&str> {
        self.type_ahead.front().map(String::as_str)
    }

    pub(super) fn print_exit_message(&mut self) {
        match self.exit_message.take() {
            Some(exit_message) => self.print(exit_message),
            None if self.in_prompt && self.is_interactive => write(format_args!("\n")),
            None => {}
        }
    }
}

/// Trimmed, and without the byte order mark that some editors put before a script.
fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
    if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').trim().into())
}

/// A reader that has gone, as `head` does, is no reason to stop playing the moves that were given.
fn write(text: std::fmt::Arguments<'_>) {
    let mut stdout = io::stdout().lock();
    let _ = stdout.write_fmt(text).and_then(|()| stdout.flush());
}
