//! The hall on a full screen.

use oxo_protocol::State;

use super::event_loop;
use super::screens::menu_page::SheetView;
use super::terminal::Ui;
use super::widgets::form::{Closed, Form, Questions};
use crate::connection::Visit;
use crate::error::Halt;
use crate::game::Table;
use crate::lobby::{Action, Front, Sheet};

pub(super) struct ScreenFront<'a> {
    ui: &'a mut Ui,
    parting: &'a mut Option<String>,
    view: SheetView,
}

impl<'a> ScreenFront<'a> {
    pub(super) fn new(ui: &'a mut Ui, parting: &'a mut Option<String>) -> Self {
        Self { ui, parting, view: SheetView::default() }
    }
}

impl Front for ScreenFront<'_> {
    async fn choose(&mut self, sheet: Sheet) -> Result<Action, Halt> {
        self.view.show(sheet);
        self.ui.capture_mouse(!self.view.has_text_to_copy())?;
        loop {
            let input = self.ui.show(&mut self.view).await?;
            if let Some(action) = self.view.on(&input) {
                return Ok(action);
            }
        }
    }

    async fn ask(&mut self, question: &str, usual: &str) -> Result<Option<String>, Halt> {
        let mut form = Form::new(question, Questions(vec![("Your answer", usual.into(), String::new())]));
        loop {
            let input = self.ui.show(&mut form).await?;
            match form.on(&input) {
                Some(Closed::Cancelled) => return Ok(None),
                Some(Closed::Submitted) if form.model.answer(0).is_empty() => return Ok(Some(usual.into())),
                Some(Closed::Submitted) => return Ok(Some(form.model.answer(0).into())),
                None => {}
            }
        }
    }

    fn say(&mut self, news: String) {
        self.view.news = Some(news);
    }

    fn part_with(&mut self, words: Option<String>) {
        *self.parting = words;
    }

    async fn play(&mut self, visit: Visit, table: Table) -> Result<(), Halt> {
        self.view.news = None;
        event_loop::play(self.ui, self.parting, visit, table, None).await
    }

    async fn replay(&mut self, visit: Visit, state: State) -> Result<(), Halt> {
        event_loop::replay(self.ui, visit, state).await
    }
}
