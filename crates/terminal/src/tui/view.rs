//! The [`View`] trait, the layout that all screens share, and helpers for drawing.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Wrap};
use unicode_width::UnicodeWidthStr;

use super::palette::Palette;

/// The columns that a title has beside the program's name, in a window of 80.
pub(crate) const TITLE_WIDTH: usize = 74;

/// A screen: a title, a body, a status line and a line of key hints, from top to bottom.
pub(crate) trait View {
    fn title(&self) -> Line<'_>;

    /// The number of lines that the body needs. If it is one short of that, it gets the title's line.
    fn min_body_height(&self) -> u16 {
        0
    }

    /// Draws the body. It takes `&mut self` so that the view can record its layout, which it needs to interpret clicks.
    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette);

    /// The status line, under the body.
    fn status(&self, _palette: Palette) -> Line<'_> {
        Line::default()
    }

    /// The keys that are most useful now, each with what it does, for the bottom line.
    fn key_hints(&self) -> Vec<(&'static str, &'static str)>;

    /// Every key with what it does, for the help overlay.
    fn all_keys(&self) -> Vec<(&'static str, &'static str)> {
        self.key_hints()
    }

    /// Whether a text field has the focus, so that letters and `?` are text and not commands.
    fn is_typing(&self) -> bool {
        false
    }
}

/// Draws a whole screen, and the help overlay on top of it if `shows_help` is set.
pub(crate) fn draw(frame: &mut Frame<'_>, view: &mut impl View, palette: Palette, shows_help: bool) {
    use Constraint::{Fill, Length};
    let title_height = u16::from(frame.area().height != view.min_body_height() + 2);
    let [title, body, status, key_hints] =
        Layout::vertical([Length(title_height), Fill(1), Length(1), Length(1)]).areas(frame.area());
    view.draw(frame, body, palette);

    let name = [Span::raw(" oxo ").reversed().bold(), Span::raw(" ")];
    frame.render_widget(Line::from_iter(name.into_iter().chain(view.title().spans)), title);
    frame.render_widget(view.status(palette), status);
    let keys = [if view.is_typing() { ("F1", "keys") } else { ("?", "keys") }].into_iter().chain(view.key_hints());
    frame.render_widget(
        Line::from_iter(keys.flat_map(|(key, action)| [key.bold(), format!(" {action}  ").dim()])),
        key_hints,
    );
    if shows_help {
        draw_help(frame, view.all_keys());
    }
}

fn draw_help(frame: &mut Frame<'_>, keys: Vec<(&str, &str)>) {
    let line = |(key, action): (&str, &str)| Line::from(vec![format!("{key:>12}  ").bold(), action.to_owned().into()]);
    let lines: Vec<_> = keys.into_iter().chain([("Ctrl-C", "leave oxo; games are kept")]).map(line).collect();
    let width = lines.iter().map(Line::width).max().unwrap_or_default() as u16;
    let area = frame.area().centered(Constraint::Length(width + 4), Constraint::Length(lines.len() as u16 + 2));
    let block = Block::bordered().title(" Keys ").title_bottom(" any key closes this ").padding(Padding::horizontal(1));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines).block(block), area);
}

/// A centred message, shown while the user waits for something that they can cancel.
pub(crate) struct WaitScreen(pub &'static str);

impl View for WaitScreen {
    fn title(&self) -> Line<'_> {
        Line::default()
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, _: Palette) {
        let middle = body.centered_vertically(Constraint::Length(1));
        frame.render_widget(Paragraph::new(self.0).centered().wrap(Wrap { trim: true }), middle);
    }

    fn key_hints(&self) -> Vec<(&'static str, &'static str)> {
        vec![("Esc", "cancel")]
    }
}

/// The longest suffix of `text` that fits in `width` columns, so that a text field shows what was typed last.
pub(crate) fn visible_tail(text: &str, width: usize) -> &str {
    text.char_indices().map(|(start, _)| &text[start..]).find(|rest| rest.width() <= width).unwrap_or_default()
}

/// The index of the first row to show, so that `selected` is visible when `count` rows scroll in `height` lines.
pub(crate) fn scroll_offset(selected: usize, count: usize, height: usize) -> usize {
    (selected + 2).saturating_sub(height).min(count.saturating_sub(height)).min(selected)
}

/// Draws `notice`, if there is one, at the bottom of `body`. Returns the area that is left.
pub(crate) fn draw_notice(frame: &mut Frame<'_>, body: Rect, notice: Option<&str>, palette: Palette) -> Rect {
    let Some(notice) = notice else { return body };
    let lines = textwrap::wrap(notice, usize::from(body.width).max(1));
    let [rest, area] = Layout::vertical([Constraint::Fill(1), Constraint::Length(lines.len() as u16)]).areas(body);
    frame.render_widget(
        Paragraph::new(Vec::from_iter(lines.into_iter().map(Line::from))).style(palette.warning()),
        area,
    );
    rest
}
