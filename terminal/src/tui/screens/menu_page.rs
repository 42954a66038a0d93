//! One of the hall's sheets: lines, some of which can be chosen. It may change under the cursor at any time.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use crate::lobby::{Action, Role, Sheet};
use crate::tui::view::{Input, Palette, View, draw_notice};

const SIDE_STEP: u16 = 16;

#[derive(Default)]
pub(crate) struct SheetView {
    sheet: Sheet,
    pub news: Option<String>,
    /// Kept as what it does and not as a place, so that Enter never lands on a row that has moved there.
    selected: Option<Action>,
    top: usize,
    /// How many columns are scrolled off to the left.
    left: u16,
    area: Rect,
}

impl SheetView {
    pub(crate) fn show(&mut self, sheet: Sheet) {
        if sheet.title != self.sheet.title {
            (self.selected, self.top, self.left) = (sheet.choices().next().map(|(_, action)| action.clone()), 0, 0);
        }
        self.sheet = sheet;
    }

    /// A terminal that reports clicks does not let its user select text.
    pub(crate) fn has_text_to_copy(&self) -> bool {
        self.sheet.rows.iter().map(|row| &row.text).chain(&self.news).any(|text| text.contains("://"))
    }

    pub(crate) fn on(&mut self, input: &Input) -> Option<Action> {
        let (here, height) = (self.position(), usize::from(self.area.height));
        let chosen = match (input, input.as_command()) {
            (Input::Click(at), _) if self.area.contains(*at) => self.top + usize::from(at.y - self.area.y),
            (_, Some(KeyCode::Enter)) => here?,
            (_, Some(KeyCode::Esc)) => {
                self.news = None;
                return Some(Action::Back);
            }
            (_, key) => {
                match key? {
                    KeyCode::Up => self.step(|row| here.is_some_and(|here| row < here), -1),
                    KeyCode::Down => self.step(|row| here.is_none_or(|here| row > here), 1),
                    KeyCode::Left => self.left = self.left.saturating_sub(SIDE_STEP),
                    KeyCode::Right if self.is_cut_off() => self.left += SIDE_STEP,
                    KeyCode::PageUp => self.page(self.top.saturating_sub(height)),
                    KeyCode::PageDown => self.page(self.top + height),
                    _ => {}
                }
                return None;
            }
        };
        let (_, action) = self.sheet.choices().find(|&(row, _)| row == chosen)?;
        (self.selected, self.news) = (Some(action.clone()), None);
        self.selected.clone()
    }

    fn is_cut_off(&self) -> bool {
        self.sheet.rows.iter().any(|row| row.text.width() + 2 > usize::from(self.left + self.area.width))
    }

    fn position(&self) -> Option<usize> {
        self.sheet.choices().find(|&(_, action)| Some(action) == self.selected.as_ref()).map(|(row, _)| row)
    }

    /// To the nearest choice that is `ahead`. Past the last, it scrolls on.
    fn step(&mut self, ahead: impl Fn(usize) -> bool, direction: isize) {
        let nearest =
            self.sheet.choices().filter(|&(row, _)| ahead(row)).min_by_key(|&(row, _)| row as isize * direction);
        let Some((row, action)) = nearest else {
            return self.top = self.top.saturating_add_signed(direction);
        };
        self.selected = Some(action.clone());
        self.top = self.top.max((row + 2).saturating_sub(self.area.height.into())).min(row.saturating_sub(1));
    }

    fn page(&mut self, top: usize) {
        self.top = top.min(self.sheet.rows.len().saturating_sub(self.area.height.into()));
        self.selected = self.sheet.choices().find(|&(row, _)| row >= self.top).map(|(_, action)| action.clone());
    }
}

impl View for SheetView {
    fn title(&self) -> Line<'_> {
        self.sheet.title.as_str().into()
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let body = Rect { height: body.height.saturating_sub(1), y: body.y + 1, ..body.inner(Margin::new(1, 0)) };
        self.area = draw_notice(frame, body, self.news.as_deref(), palette);
        self.top = self.top.min(self.sheet.rows.len().saturating_sub(self.area.height.into()));
        let here = self.position();
        let lines = self.sheet.rows.iter().enumerate().skip(self.top).map(|(index, row)| match row.role {
            Role::Heading => Line::from(row.text.as_str()).bold().underlined(),
            Role::Choice { .. } if Some(index) == here => Line::from(format!("> {}", row.text)).bold(),
            Role::Choice { .. } | Role::Text => format!("  {}", row.text).into(),
        });
        frame.render_widget(Paragraph::new(Vec::from_iter(lines)).scroll((0, self.left)), self.area);
    }

    fn status(&self, _: Palette) -> Line<'_> {
        let below = self.sheet.rows.len().saturating_sub(self.top + usize::from(self.area.height));
        let signs = [(below > 0).then(|| format!("   ↓ {below} more")), self.is_cut_off().then(|| "   → more".into())];
        String::from_iter(signs.into_iter().flatten()).dim().into()
    }

    fn hints(&self) -> Vec<(&'static str, &'static str)> {
        vec![("↑↓ jk", "move"), ("←→ PgUp PgDn", "scroll"), ("Enter", "choose"), ("q", "back")]
    }
}
