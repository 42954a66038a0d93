//! The terminal itself: taking it over, reading it, and giving it back whatever happens.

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

/// Work that takes less than this gets no screen of its own, which would only flicker.
const WAIT_SCREEN_DELAY: Duration = Duration::from_millis(200);

pub(super) struct Terminal {
    ratatui: DefaultTerminal,
    events: EventStream,
    palette: Palette,
    shows_help: bool,
    _restore: RestoreGuard,
}

/// Ratatui's own panic hook leaves raw mode and the alternate screen, but knows nothing of the mouse.
struct RestoreGuard;

impl Drop for RestoreGuard {
    fn drop(&mut self) {
        // If these fail, the terminal has gone, and there is nothing to restore.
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

    /// Gives the terminal back, and leaves `parting` on it.
    pub(super) fn close(mut self, exit_message: Option<&str>) {
        if self.ratatui.show_cursor().is_err() {
            // Ratatui would report this on the terminal that has just gone, and panic at that.
            std::mem::forget(self.ratatui);
            return;
        }
        drop(self);
        let _ = exit_message.map(|exit_message| writeln!(stdout(), "{exit_message}"));
    }

    /// A terminal that reports clicks does not let its user select text, such as an invitation.
    pub(super) fn capture_mouse(&mut self, on: bool) -> Result<(), Halt> {
        let switched =
            if on { execute!(stdout(), EnableMouseCapture) } else { execute!(stdout(), DisableMouseCapture) };
        Ok(switched.map_err(Error::Terminal)?)
    }

    /// Draws `view` and waits for the user. Safe to cancel.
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

    /// Waits for a server. Returns `None` if the user would rather not.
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
