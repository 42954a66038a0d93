//! A scrolling list from which the user picks one item.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use crate::tui::input::Input;
use crate::tui::palette::Palette;
use crate::tui::view::{View, draw_notice, scroll_offset};

pub(crate) struct Picker<T> {
    title: &'static str,
    pub items: Vec<(String, T)>,
    pub notice: Option<String>,
    /// The key hint for leaving the list, such as "back" or "quit".
    pub back_label: &'static str,
    selected: usize,
    /// Where the rows were last drawn, and the index of the first visible one.
    viewport: (Rect, usize),
}

pub(crate) enum Picked {
    Item(usize),
    Back,
    /// The user wants to open what the latest notification was about.
    Go,
}

impl<T> Picker<T> {
    pub(crate) fn new(title: &'static str, items: Vec<(String, T)>) -> Self {
        Self { title, items, notice: None, back_label: "back", selected: 0, viewport: Default::default() }
    }

    pub(crate) fn handle_input(&mut self, input: &Input) -> Option<Picked> {
        let (last, (area, first)) = (self.items.len().saturating_sub(1), self.viewport);
        let picked = match (input, input.as_navigation_key()) {
            (Input::Click(at), _) if area.contains(*at) => first + usize::from(at.y - area.y),
            (_, Some(KeyCode::Enter)) => self.selected,
            (_, Some(KeyCode::Esc)) => return Some(Picked::Back),
            (_, Some(KeyCode::Char('g'))) => return Some(Picked::Go),
            (_, key) => {
                self.selected = match key? {
                    KeyCode::Up => self.selected.checked_sub(1).unwrap_or(last),
                    KeyCode::Down if self.selected == last => 0,
                    KeyCode::Down => self.selected + 1,
                    KeyCode::PageUp => self.selected.saturating_sub(area.height.into()),
                    KeyCode::PageDown => last.min(self.selected + usize::from(area.height)),
                    KeyCode::Home => 0,
                    KeyCode::End => last,
                    _ => self.selected,
                };
                return None;
            }
        };
        self.items.get(picked)?;
        (self.selected, self.notice) = (picked, None);
        Some(Picked::Item(picked))
    }
}

impl<T> View for Picker<T> {
    fn title(&self) -> Line<'_> {
        self.title.into()
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let area = draw_notice(frame, body.inner(Margin::new(1, 1)), self.notice.as_deref(), palette);
        let first = scroll_offset(self.selected, self.items.len(), area.height.into());
        let rows = self.items.iter().enumerate().skip(first).map(|(index, (label, _))| {
            if index == self.selected { Line::from(format!("> {label}")).bold() } else { format!("  {label}").into() }
        });
        frame.render_widget(Paragraph::new(Vec::from_iter(rows)), area);
        self.viewport = (area, first);
    }

    fn key_hints(&self) -> Vec<(&'static str, &'static str)> {
        vec![("↑↓ jk", "move"), ("Enter", "choose"), ("q", self.back_label)]
    }
}
