//! Shows notifications at the top of whichever screen is open.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph};

use crate::connection::Notification;
use crate::tui::palette::Palette;

/// How long a message stays before a key or the next message may replace it, so that it cannot vanish unread.
const READING_TIME: Duration = Duration::from_secs(3);
/// How many messages are kept. A new one replaces the first of those that are waiting.
const CAPACITY: usize = 5;

/// The messages that have yet to be dismissed, of which the first is shown. It is drawn over the screen, so that
/// nothing under the mouse moves when one arrives.
pub(crate) struct Banner {
    messages: VecDeque<String>,
    shown_since: Instant,
}

impl Banner {
    pub(crate) fn new() -> Self {
        Self { messages: VecDeque::new(), shown_since: Instant::now() }
    }

    /// Adds a message. One that needs the user is shown at once, and any other waits for its turn.
    pub(crate) fn add(&mut self, Notification { mut text, needs_user, has_destination }: Notification) {
        if has_destination {
            text += " To open it, press g at a menu.";
        }
        if self.messages.len() == CAPACITY {
            self.messages.remove(1);
        }
        if needs_user || self.messages.is_empty() {
            self.messages.push_front(text);
            self.shown_since = Instant::now();
        } else {
            self.messages.push_back(text);
        }
    }

    /// When the next message is to replace this one, if there is a next one.
    pub(crate) fn next_due(&self) -> Option<Instant> {
        (self.messages.len() > 1).then(|| self.shown_since + READING_TIME)
    }

    /// Removes the message that is shown, if there has been time to read it.
    pub(crate) fn dismiss_if_read(&mut self) {
        if self.shown_since.elapsed() >= READING_TIME {
            self.dismiss();
        }
    }

    pub(crate) fn dismiss(&mut self) {
        self.messages.pop_front();
        self.shown_since = Instant::now();
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, palette: Palette) {
        let Some(message) = self.messages.front() else { return };
        let lines = textwrap::wrap(message, usize::from(frame.area().width).max(1));
        let area = Rect { height: lines.len() as u16, ..frame.area() }.intersection(frame.area());
        let text = Vec::from_iter(lines.into_iter().map(Line::from));
        frame.render_widget(Clear, area);
        frame.render_widget(Paragraph::new(text).style(palette.warning().reversed()), area);
    }
}
