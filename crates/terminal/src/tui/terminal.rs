//! The terminal's I/O: entering raw mode, drawing, reading input, and restoring the terminal on every way out.

use std::io::{self, Write, stdout};
use std::time::{Duration, Instant};

use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, DisableMouseCapture, EnableBracketedPaste, EnableFocusChange,
    EnableMouseCapture, Event, EventStream, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use crossterm::execute;
use futures::StreamExt;
use ratatui::DefaultTerminal;
use tokio::sync::mpsc;

use super::input::Input;
use super::palette::Palette;
use super::view::{self, View, WaitScreen};
use super::widgets::banner::Banner;
use crate::connection::Notification;
use crate::error::{Error, Halt};

/// How long a request may take before the wait screen appears. Showing it sooner would only flicker.
const WAIT_SCREEN_DELAY: Duration = Duration::from_millis(200);

/// The terminal, in raw mode and on the alternate screen.
pub(super) struct Terminal {
    ratatui: DefaultTerminal,
    events: EventStream,
    palette: Palette,
    shows_help: bool,
    notifications: mpsc::Receiver<Notification>,
    pub banner: Banner,
    has_bell: bool,
    /// Whether the terminal's window has the keyboard. It stays true in a terminal that does not report that.
    pub has_focus: bool,
    _restore: RestoreGuard,
}

/// Restores the terminal when dropped. Ratatui's panic hook leaves raw mode and the alternate screen, but does not turn
/// off mouse capture, bracketed paste or focus reports.
struct RestoreGuard;

impl Drop for RestoreGuard {
    fn drop(&mut self) {
        // If these fail, the terminal has closed and there is nothing to restore.
        let _ = execute!(stdout(), DisableMouseCapture, DisableBracketedPaste, DisableFocusChange);
        let _ = ratatui::try_restore();
    }
}

impl Terminal {
    pub(super) fn open(notifications: mpsc::Receiver<Notification>, has_bell: bool) -> io::Result<Self> {
        let restore = RestoreGuard;
        let ratatui = ratatui::try_init()?;
        execute!(stdout(), EnableMouseCapture, EnableBracketedPaste, EnableFocusChange)?;
        let palette = Palette { colourful: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) };
        Ok(Self {
            ratatui,
            events: EventStream::new(),
            palette,
            shows_help: false,
            notifications,
            banner: Banner::new(),
            has_bell,
            has_focus: true,
            _restore: restore,
        })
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

    /// Rings the bell, unless the user has switched it off.
    pub(super) fn ring_bell(&self) {
        if self.has_bell {
            // If the terminal has closed, the next draw reports that.
            let _ = stdout().write_all(b"\x07").and_then(|()| stdout().flush());
        }
    }

    /// Draws `view` and waits for one input. It handles the help overlay and the banner itself, and is cancel-safe.
    pub(super) async fn draw_and_read(&mut self, view: &mut impl View) -> Result<Input, Halt> {
        let (palette, shows_help) = (self.palette, self.shows_help);
        let drawn = self.ratatui.draw(|frame| {
            view::draw(frame, view, palette, shows_help);
            self.banner.draw(frame, palette);
        });
        drawn.map_err(Error::Terminal)?;
        let input = self.read().await?;
        if input != Input::Redraw {
            self.has_focus = true;
            self.banner.dismiss_if_read();
        }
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
            let event = tokio::select! {
                event = self.events.next() => event.ok_or(Halt::Quit)?.map_err(Error::Terminal)?,
                Some(notification) = self.notifications.recv() => {
                    if notification.needs_user {
                        self.ring_bell();
                    }
                    self.banner.add(notification);
                    return Ok(Input::Redraw);
                }
                () = sleep_until(self.banner.next_due()) => {
                    self.banner.dismiss();
                    return Ok(Input::Redraw);
                }
            };
            return Ok(match event {
                Event::FocusGained | Event::FocusLost => {
                    self.has_focus = event == Event::FocusGained;
                    Input::Redraw
                }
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

/// Waits until `deadline`, or for ever if there is none.
pub(super) async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => std::future::pending().await,
    }
}
