//! The screen that shows one of the lobby's pages. The server may change the page at any moment.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use crate::lobby::{Action, MenuPage, RowKind};
use crate::tui::input::Input;
use crate::tui::palette::Palette;
use crate::tui::view::{View, draw_notice};

/// How many columns the left and right arrows scroll.
const HORIZONTAL_STEP: u16 = 16;

/// A second click on the same spot within this time is the other half of a double click.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct MenuPageScreen {
    page: MenuPage,
    pub notice: Option<String>,
    /// The selected row, identified by its action and not its index, so that Enter never chooses another row that has
    /// moved into its position.
    selected: Option<Action>,
    /// How many rows are scrolled off the top.
    top: usize,
    /// How many columns are scrolled off to the left.
    left: u16,
    /// Where the rows were last drawn.
    area: Rect,
    /// Where and when the last click was, and the title of the page that it was on.
    last_click: Option<(Position, Instant, String)>,
}

impl MenuPageScreen {
    /// Replaces the page. The selection and the scroll position are reset only if the title has changed.
    pub(crate) fn show(&mut self, page: MenuPage) {
        if page.title != self.page.title {
            let first = page.choices().next().map(|(_, action)| action.clone());
            // Otherwise a second Enter on "Again" would start the new run of a tournament at once.
            let follows_tournament_action = matches!(self.selected, Some(Action::ForTournament(_)));
            (self.selected, self.top, self.left) = (first.filter(|_| !follows_tournament_action), 0, 0);
        }
        self.page = page;
    }

    /// Whether the page shows a link. Mouse capture must then be off, so that the user can select it.
    pub(crate) fn has_text_to_copy(&self) -> bool {
        self.page.rows.iter().map(|row| &row.text).chain(&self.notice).any(|text| text.contains("://"))
    }

    pub(crate) fn handle_input(&mut self, input: &Input) -> Option<Action> {
        let (current, height) = (self.selected_row(), usize::from(self.area.height));
        let chosen = match (input, input.as_navigation_key()) {
            (Input::Click(at), _) if self.is_stray_click(*at) => return None,
            (_, Some(KeyCode::Char('g'))) => return Some(Action::Go),
            (Input::Click(at), _) if self.area.contains(*at) => self.top + usize::from(at.y - self.area.y),
            (_, Some(KeyCode::Enter)) => current?,
            (_, Some(KeyCode::Esc)) => {
                self.notice = None;
                return Some(Action::Back);
            }
            (_, key) => {
                match key? {
                    KeyCode::Up => self.move_selection(|row| current.is_some_and(|current| row < current), -1),
                    KeyCode::Down => self.move_selection(|row| current.is_none_or(|current| row > current), 1),
                    KeyCode::Left => self.left = self.left.saturating_sub(HORIZONTAL_STEP),
                    KeyCode::Right if self.is_cut_off() => self.left += HORIZONTAL_STEP,
                    KeyCode::PageUp => self.scroll_to(self.top.saturating_sub(height)),
                    KeyCode::PageDown => self.scroll_to(self.top + height),
                    _ => {}
                }
                return None;
            }
        };
        let (_, action) = self.page.choices().find(|&(row, _)| row == chosen)?;
        (self.selected, self.notice) = (Some(action.clone()), None);
        self.selected.clone()
    }

    /// Records a click, and returns whether it completes a double click whose first half has opened another page.
    fn is_stray_click(&mut self, at: Position) -> bool {
        let last = self.last_click.replace((at, Instant::now(), self.page.title.clone()));
        last.is_some_and(|(spot, time, title)| {
            spot == at && time.elapsed() < DOUBLE_CLICK_TIME && title != self.page.title
        })
    }

    /// Whether any row extends past the right edge.
    fn is_cut_off(&self) -> bool {
        self.page.rows.iter().any(|row| row.text.width() + 2 > usize::from(self.left + self.area.width))
    }

    fn selected_row(&self) -> Option<usize> {
        self.page.choices().find(|&(_, action)| Some(action) == self.selected.as_ref()).map(|(row, _)| row)
    }

    /// Selects the nearest choice whose row satisfies `ahead`. If there is none, it scrolls by one row.
    fn move_selection(&mut self, ahead: impl Fn(usize) -> bool, direction: isize) {
        let nearest =
            self.page.choices().filter(|&(row, _)| ahead(row)).min_by_key(|&(row, _)| row as isize * direction);
        let Some((row, action)) = nearest else {
            return self.top = self.top.saturating_add_signed(direction);
        };
        self.selected = Some(action.clone());
        self.top = self.top.max((row + 2).saturating_sub(self.area.height.into())).min(row.saturating_sub(1));
    }

    fn scroll_to(&mut self, top: usize) {
        self.top = top.min(self.page.rows.len().saturating_sub(self.area.height.into()));
        self.selected = self.page.choices().find(|&(row, _)| row >= self.top).map(|(_, action)| action.clone());
    }
}

impl View for MenuPageScreen {
    fn title(&self) -> Line<'_> {
        self.page.title.as_str().into()
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let body = Rect { height: body.height.saturating_sub(1), y: body.y + 1, ..body.inner(Margin::new(1, 0)) };
        self.area = draw_notice(frame, body, self.notice.as_deref(), palette);
        self.top = self.top.min(self.page.rows.len().saturating_sub(self.area.height.into()));
        let current = self.selected_row();
        let lines = self.page.rows.iter().enumerate().skip(self.top).map(|(index, row)| match row.kind {
            RowKind::Heading => Line::from(row.text.as_str()).bold().underlined(),
            RowKind::Choice { .. } if Some(index) == current => Line::from(format!("> {}", row.text)).bold(),
            RowKind::Choice { .. } | RowKind::Text => format!("  {}", row.text).into(),
        });
        frame.render_widget(Paragraph::new(Vec::from_iter(lines)).scroll((0, self.left)), self.area);
    }

    fn status(&self, _: Palette) -> Line<'_> {
        let below = self.page.rows.len().saturating_sub(self.top + usize::from(self.area.height));
        let indicators =
            [(below > 0).then(|| format!("   ↓ {below} more")), self.is_cut_off().then(|| "   → more".into())];
        String::from_iter(indicators.into_iter().flatten()).dim().into()
    }

    fn key_hints(&self) -> Vec<(&'static str, &'static str)> {
        vec![("↑↓ jk", "move"), ("←→ PgUp PgDn", "scroll"), ("Enter", "choose"), ("q", "back")]
    }
}
