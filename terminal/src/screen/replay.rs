//! Stepping through a game.

use crossterm::event::KeyCode;
use oxo_protocol::{State, Status};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::panel;
use super::view::{Input, Palette, View};
use crate::words;

pub(super) struct ReplayScreen {
    state: State,
    /// How many moves are on the board.
    shown: usize,
    /// What has happened in the room since, if the user is in it.
    pub news: Option<String>,
}

impl ReplayScreen {
    pub(super) fn new(state: State) -> Self {
        Self { shown: state.moves.len(), state, news: None }
    }

    /// Returns false when the user is done.
    pub(super) fn on(&mut self, input: &Input) -> bool {
        let shown = match input.as_command() {
            Some(KeyCode::Esc) => return false,
            Some(KeyCode::Left | KeyCode::Up) => self.shown.saturating_sub(1),
            Some(KeyCode::Right | KeyCode::Down | KeyCode::Enter) => self.shown + 1,
            Some(KeyCode::Home | KeyCode::Char('g')) => 0,
            Some(KeyCode::End | KeyCode::Char('G')) => usize::MAX,
            _ => self.shown,
        };
        self.shown = shown.min(self.state.moves.len());
        true
    }
}

impl View for ReplayScreen {
    fn title(&self) -> Line<'_> {
        format!("Replay of {} · {}", self.state.game_id(), words::rules(&self.state)).into()
    }

    fn draw(&mut self, frame: &mut Frame<'_>, body: Rect, palette: Palette) {
        let Some((grid, side)) = panel::arrange(frame, body, &self.state) else { return };
        grid.draw(frame, &self.state, self.shown, None, palette);
        let moves = (1..).zip(&self.state.moves[..self.shown]);
        let log: Vec<_> =
            moves.map(|(number, &mark)| format!("{number}. {}", words::placed(&self.state, mark))).collect();
        panel::draw_log(frame, side, &log);
    }

    fn status(&self, palette: Palette) -> Line<'_> {
        let position = format!("Move {} of {}.", self.shown, self.state.moves.len());
        if let Some(news) = &self.news {
            return Line::styled(format!("{position} In the room: {news}"), palette.warning());
        }
        let is_at_end = self.shown == self.state.moves.len() && self.state.status == Status::Finished;
        let result = if is_at_end { words::result(&self.state).join(" ") } else { String::new() };
        format!("{position} {result}").bold().into()
    }

    fn hints(&self) -> Vec<(&'static str, &'static str)> {
        vec![("←→ hl", "step"), ("Home g", "start"), ("End G", "end"), ("q", "back")]
    }
}
