//! The terminal's I/O: entering raw mode, drawing, reading input, and restoring the terminal on every way out.

use std::io::{self, Write, stdout};
use std::time::Duration;

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event, EventStream, KeyCode,
    KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use crossterm::execute;
use futures::StreamExt;
use ratatui::DefaultTerminal;

use super::input::Input;
use super::palette::Palette;
use super::view::{self, View, WaitScreen};
use crate::error::{Error, Halt};

/// How long a request may take before the wait screen appears. Showing it sooner would only flicker.
const WAIT_SCREEN_DELAY: Duration = Duration::from_millis(200);

/// The terminal, in raw mode and on the alternate screen.
pub(super) struct Terminal {
    ratatui: DefaultTerminal,
    events: EventStream,
    palette: Palette,
    shows_help: bool,
    _restore: RestoreGuard,
}

/// Restores the terminal when dropped. Ratatui's panic hook leaves raw mode and the alternate screen, but does not turn
/// off mouse capture or bracketed paste.
struct RestoreGuard;

impl Drop for RestoreGuard {
    fn drop(&mut self) {
        // If these fail, the terminal has closed and there is nothing to restore.
        let _ = execute!(stdout(), DisableMouseCapture, DisableBracketedPaste);
        let _ = ratatui::try_restore();
    }
}

impl Terminal {
    pub(super) fn open() -> io::Result<Self> {
        let restore = RestoreGuard;
        let ratatui = ratatui::try_init()?;
        execute!(stdout(), EnableMouseCapture, EnableBracketedPaste)?;
        let palette = Palette { colourful: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) };
        Ok(Self { ratatui, events: EventStream::new(), palette, shows_help: false, _restore: restore })
    }

    /// Restores the terminal, and then prints `exit_message`.
    pub(super) fn close(mut self, exit_message: Option<&str>) {
        if self.ratatui.show_cursor().is_err() {
            // The terminal has closed. Ratatui's `Drop` would try to print this error on it, and panic.
            std::mem::forget(self.ratatui);
            return;
        }
        drop(self);
        let _ = exit_message.map(|exit_message| writeln!(stdout(), "{exit_message}"));
    }

    /// Turns mouse capture on or off. While it is on, the user cannot select text, such as an invitation link.
    pub(super) fn capture_mouse(&mut self, on: bool) -> Result<(), Halt> {
        let switched =
            if on { execute!(stdout(), EnableMouseCapture) } else { execute!(stdout(), DisableMouseCapture) };
        Ok(switched.map_err(Error::Terminal)?)
    }

    /// Draws `view` and waits for one input. It handles the help overlay itself, and is cancel-safe.
    pub(super) async fn draw_and_read(&mut self, view: &mut impl View) -> Result<Input, Halt> {
        let (palette, shows_help) = (self.palette, self.shows_help);
        self.ratatui.draw(|frame| view::draw(frame, view, palette, shows_help)).map_err(Error::Terminal)?;
        let input = self.read().await?;
        let asks_help =
            input == Input::Key(KeyCode::F(1)) || input == Input::Key(KeyCode::Char('?')) && !view.is_typing();
        if input != Input::Redraw && (self.shows_help || asks_help) {
            self.shows_help = !self.shows_help;
            return Ok(Input::Redraw);
        }
        Ok(input)
    }

    /// Awaits `work`, and shows the wait screen if that is slow. Returns `None` if the user cancels.
    pub(super) async fn wait_for<T>(&mut self, work: impl Future<Output = T>) -> Result<Option<T>, Halt> {
        let cancelled = async {
            tokio::time::sleep(WAIT_SCREEN_DELAY).await;
            let mut screen = WaitScreen("Waiting for the server…");
            while self.draw_and_read(&mut screen).await?.as_navigation_key() != Some(KeyCode::Esc) {}
            Ok(None)
        };
        tokio::select! {
            done = work => Ok(Some(done)),
            cancelled = cancelled => cancelled,
        }
    }

    async fn read(&mut self) -> Result<Input, Halt> {
        loop {
            return Ok(match self.events.next().await.ok_or(Halt::Quit)?.map_err(Error::Terminal)? {
                Event::Key(key) if key.kind == KeyEventKind::Release => continue,
                Event::Key(key) if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL => {
                    return Err(Halt::Quit);
                }
                Event::Key(key) => key.into(),
                Event::Mouse(mouse) => match mouse.kind {
                    MouseEventKind::Down(MouseButton::Left) => Input::Click((mouse.column, mouse.row).into()),
                    MouseEventKind::ScrollUp => Input::Key(KeyCode::Up),
                    MouseEventKind::ScrollDown => Input::Key(KeyCode::Down),
                    _ => continue,
                },
                Event::Paste(text) => Input::Paste(text),
                _ => Input::Redraw,
            });
        }
    }
}
