//! Standard input and output for the line client.
//!
//! A script sends all its lines at once, and a person may type ahead. Lines that arrive before their prompt are
//! buffered in order. Notifications are printed whenever a line is awaited.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use tokio::sync::mpsc;

use super::echo::EchoOff;
use crate::connection::{Notification, Notifier};
use crate::error::Halt;

/// The capacity of the input channel and of the type-ahead buffer. When both are full, standard input is not read.
const MAX_BUFFERED_LINES: usize = 1024;
/// The maximum length of an input line. The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 8 * 1024;

pub(super) struct Console {
    input: mpsc::Receiver<String>,
    /// Lines that have been received and are waiting for a later prompt.
    type_ahead: VecDeque<String>,
    /// The sending side of `notifications`.
    pub notifier: Notifier,
    notifications: mpsc::Receiver<Notification>,
    has_bell: bool,
    /// Whether both input and output are terminals.
    is_interactive: bool,
    /// Whether a prompt has been printed and is still waiting for its answer.
    in_prompt: bool,
    last_prompt: String,
    /// The message to print on leaving a game or the program, for whatever reason.
    pub exit_message: Option<String>,
}

impl Console {
    pub(super) fn open(has_bell: bool) -> Self {
        let (notifier, notifications) = Notifier::channel();
        let (lines, input) = mpsc::channel(MAX_BUFFERED_LINES);
        // A read of standard input cannot be cancelled, so it runs on a detached thread that does not delay the exit.
        std::thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Some(line) = read_line(&mut stdin)
                && lines.blocking_send(line).is_ok()
            {}
        });
        let is_interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        Self {
            input,
            type_ahead: VecDeque::new(),
            notifier,
            notifications,
            has_bell,
            is_interactive,
            in_prompt: false,
            last_prompt: String::new(),
            exit_message: None,
        }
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
        (self.in_prompt, self.last_prompt) = (true, text.to_string());
    }

    /// Rings the terminal's bell. A pipe gets nothing.
    pub(super) fn ring_bell(&self) {
        if self.has_bell && self.is_interactive {
            write(format_args!("\x07"));
        }
    }

    /// Prints each notification as it arrives, and never returns. It is for waiting after the input has ended.
    pub(super) async fn print_notifications(&mut self) -> Infallible {
        while let Some(notification) = self.notifications.recv().await {
            self.print_notification(notification);
        }
        std::future::pending().await
    }

    fn print_waiting_notifications(&mut self) {
        while let Ok(notification) = self.notifications.try_recv() {
            self.print_notification(notification);
        }
    }

    /// Prints a notification, and leaves an open prompt open. Only a person gets the prompt again, because a script
    /// may answer each one that it reads.
    fn print_notification(&mut self, Notification { text, needs_user, has_destination }: Notification) {
        let was_in_prompt = self.in_prompt;
        self.print(format!(
            "{text}{}",
            if has_destination { " To open it, type go at a menu or in a game." } else { "" }
        ));
        if was_in_prompt && self.is_interactive {
            self.prompt(self.last_prompt.clone());
        }
        self.in_prompt = was_in_prompt;
        if needs_user {
            self.ring_bell();
        }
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

    /// Asks for a line that is not shown as it is typed.
    pub(super) async fn ask_secret(&mut self, prompt: &str) -> Result<String, Halt> {
        let echo_off = EchoOff::new();
        self.prompt(format_args!(
            "{prompt}{}",
            if self.is_interactive && !echo_off.is_active() { " (visible)" } else { "" }
        ));
        match self.type_ahead.pop_front() {
            Some(line) => Ok(line),
            None => self.next_unbuffered_line().await.ok_or(Halt::Quit),
        }
    }

    /// Returns the oldest unused line, or `None` at the end of the input. It is cancel-safe.
    pub(super) async fn next_line(&mut self) -> Option<String> {
        self.print_waiting_notifications();
        let Some(line) = self.type_ahead.pop_front() else { return self.next_unbuffered_line().await };
        if std::mem::take(&mut self.in_prompt) && self.is_interactive {
            self.print(oxo_protocol::printable(&line));
        }
        Some(line)
    }

    /// Returns the next line of input, skipping those in the type-ahead buffer. It is cancel-safe.
    pub(super) async fn next_unbuffered_line(&mut self) -> Option<String> {
        loop {
            tokio::select! {
                biased;
                Some(notification) = self.notifications.recv() => self.print_notification(notification),
                line = self.input.recv(), if self.type_ahead.len() < MAX_BUFFERED_LINES => {
                    self.in_prompt &= line.is_none();
                    return line;
                }
                else => std::future::pending().await,
            }
        }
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
        self.print_waiting_notifications();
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
