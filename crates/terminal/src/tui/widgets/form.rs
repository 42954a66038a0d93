//! A form of labelled fields. Enter submits it from any field, so accepting the defaults takes one key.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use crate::tui::input::Input;
use crate::tui::palette::Palette;
use crate::tui::view::{View, draw_notice, scroll_offset, visible_tail};

const LABEL_WIDTH: u16 = 20;

/// The data that a form edits. Its list of fields may change as values change.
pub(crate) trait FormModel {
    type Field: Copy;

    fn fields(&self) -> Vec<Self::Field>;
    /// The field's label and its value. For a text field, the value is the placeholder that is shown while it is empty.
    fn describe(&self, field: Self::Field) -> (String, String);
    /// The contents of a text field. `None` for a field whose value is chosen with the arrows.
    fn text(&mut self, field: Self::Field) -> Option<&mut String>;
    /// Selects the field's next value if `step` is 1, or its previous value if it is -1.
    fn change(&mut self, _field: Self::Field, _step: i64) {}
    /// Whether a text field shows only how many characters it has.
    fn is_secret(&self, _field: Self::Field) -> bool {
        false
    }
    fn warning(&self) -> Option<String> {
        None
    }
    /// Explains the field while it is selected.
    fn note(&self, _field: Self::Field) -> Option<String> {
        None
    }
}

pub(crate) struct Form<M> {
    title: String,
    pub model: M,
    pub notice: Option<String>,
    selected: usize,
    is_typing: bool,
    /// Where the rows were last drawn, and the index of the first visible one.
    viewport: (Rect, usize),
}

#[derive(PartialEq, Debug)]
pub(crate) enum FormOutcome {
    Submitted,
    Cancelled,
}

impl<M: FormModel> Form<M> {
    pub(crate) fn new(title: &str, model: M) -> Self {
        Self { title: title.into(), model, notice: None, selected: 0, is_typing: false, viewport: Default::default() }
    }

    pub(crate) fn handle_input(&mut self, input: &Input) -> Option<FormOutcome> {
        // The submit button is the row after the last field.
        let (fields, (area, first)) = (self.model.fields(), self.viewport);
        let (rows, field) = (fields.len() + 1, fields.get(self.selected).copied());
        // The reason why the form was refused gives way to what the next change has to say.
        self.notice.take_if(|_| *input != Input::Redraw);
        let text = field.and_then(|field| self.model.text(field));
        let key = match input {
            Input::Key(KeyCode::Char(' ')) if field.is_some() && text.is_none() => Some(KeyCode::Right),
            Input::Key(KeyCode::Char(_)) if text.is_some() => None,
            _ => input.as_navigation_key(),
        };
        match (key, text, input) {
            (Some(KeyCode::Enter), ..) => return Some(FormOutcome::Submitted),
            (Some(KeyCode::Esc), ..) => return Some(FormOutcome::Cancelled),
            (Some(KeyCode::Down | KeyCode::Tab), ..) => self.selected = (self.selected + 1) % rows,
            (Some(KeyCode::Up | KeyCode::BackTab), ..) => self.selected = (self.selected + rows - 1) % rows,
            (Some(KeyCode::Left), None, _) => self.model.change(field?, -1),
            (Some(KeyCode::Right), None, _) => self.model.change(field?, 1),
            (.., Input::Click(at)) if area.contains(*at) => {
                let row = first + usize::from(at.y - area.y);
                if row == fields.len() {
                    return Some(FormOutcome::Submitted);
                }
                let field = *fields.get(row)?;
                if let Some(x) = (at.x - area.x).checked_sub(LABEL_WIDTH) {
                    self.model.change(field, if x <= 1 { -1 } else { 1 });
                }
                self.selected = row;
            }
            (_, Some(text), _) => input.edit(text),
            _ => {}
        }
        None
    }

    /// Renders one field. For a text field, it also returns the cursor's column.
    fn row(&mut self, field: M::Field, is_selected: bool, width: u16) -> (Line<'static>, Option<u16>) {
        let (label, value) = self.model.describe(field);
        let label = format!("{} {label:1$}", if is_selected { '>' } else { ' ' }, usize::from(LABEL_WIDTH) - 2);
        let is_secret = self.model.is_secret(field);
        let text =
            self.model.text(field).map(|text| if is_secret { "*".repeat(text.chars().count()) } else { text.clone() });
        let text = text.as_deref().map(|text| visible_tail(text, width.saturating_sub(LABEL_WIDTH + 3).into()));
        let value = match text {
            None => format!("‹ {value} ›").into(),
            Some("") => format!("  {value}").dim(),
            Some(text) => format!("  {text}").into(),
        };
        let line = Line::from(vec![label.into(), value]);
        (if is_selected { line.bold() } else { line }, text.map(|text| LABEL_WIDTH + 2 + text.width() as u16))
    }
}

impl<M: FormModel> View for Form<M> {
    fn title(&self) -> Line<'_> {
        self.title.as_str().into()
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let fields = self.model.fields();
        let note = || self.model.note(*fields.get(self.selected)?);
        let notice = self.notice.clone().or_else(|| self.model.warning()).or_else(note);
        let area = draw_notice(frame, body.inner(Margin::new(1, 1)), notice.as_deref(), palette);
        let first = scroll_offset(self.selected, fields.len() + 1, area.height.into());
        let mut lines = Vec::new();
        self.is_typing = false;
        for (index, &field) in fields.iter().enumerate().skip(first) {
            let (line, cursor) = self.row(field, index == self.selected, area.width);
            if let Some(x) = cursor.filter(|_| index == self.selected) {
                frame.set_cursor_position((area.x + x, area.y + lines.len() as u16));
                self.is_typing = true;
            }
            lines.push(line);
        }
        lines.push(if self.selected == fields.len() { "> [ Go ]".bold().into() } else { "  [ Go ]".into() });
        frame.render_widget(Paragraph::new(lines), area);
        self.viewport = (area, first);
    }

    fn key_hints(&self) -> Vec<(&'static str, &'static str)> {
        let change = if self.is_typing { ("Ctrl-U", "clear") } else { ("←→", "change") };
        vec![("↑↓ Tab", "move"), change, ("Enter", "go"), ("Esc", "back")]
    }

    fn is_typing(&self) -> bool {
        self.is_typing
    }
}

/// A model made only of text fields.
pub(crate) struct Questions(pub Vec<Question>);

pub(crate) struct Question {
    label: &'static str,
    /// Shown while nothing is typed, to say what an empty answer means.
    placeholder: String,
    typed: String,
    is_secret: bool,
}

impl Question {
    pub(crate) fn new(label: &'static str, placeholder: impl Into<String>) -> Self {
        Self { label, placeholder: placeholder.into(), typed: String::new(), is_secret: false }
    }

    pub(crate) fn secret(label: &'static str) -> Self {
        Self { is_secret: true, ..Self::new(label, "") }
    }
}

impl Questions {
    pub(crate) fn answer(&self, index: usize) -> &str {
        self.0.get(index).map_or("", |question| question.typed.trim())
    }
}

impl FormModel for Questions {
    type Field = usize;

    fn fields(&self) -> Vec<usize> {
        (0..self.0.len()).collect()
    }

    fn describe(&self, field: usize) -> (String, String) {
        (self.0[field].label.into(), self.0[field].placeholder.clone())
    }

    fn text(&mut self, field: usize) -> Option<&mut String> {
        Some(&mut self.0[field].typed)
    }

    fn is_secret(&self, field: usize) -> bool {
        self.0[field].is_secret
    }
}
