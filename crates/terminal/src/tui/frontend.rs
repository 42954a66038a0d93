//! The lobby's [`Frontend`] for the full-screen client.

use oxo_protocol::State;

use super::event_loop;
use super::screens::menu_page::MenuPageScreen;
use super::terminal::Terminal;
use super::widgets::form::{Form, FormOutcome, Question, Questions};
use crate::connection::Session;
use crate::error::Halt;
use crate::game::CurrentRoom;
use crate::lobby::{Action, Frontend, MenuPage};

pub(super) struct TuiFrontend<'a> {
    terminal: &'a mut Terminal,
    exit_message: &'a mut Option<String>,
    view: MenuPageScreen,
}

impl<'a> TuiFrontend<'a> {
    pub(super) fn new(terminal: &'a mut Terminal, exit_message: &'a mut Option<String>) -> Self {
        Self { terminal, exit_message, view: MenuPageScreen::default() }
    }
}

impl Frontend for TuiFrontend<'_> {
    async fn choose(&mut self, page: MenuPage) -> Result<Action, Halt> {
        self.view.show(page);
        self.terminal.capture_mouse(!self.view.has_text_to_copy())?;
        loop {
            let input = self.terminal.draw_and_read(&mut self.view).await?;
            if let Some(action) = self.view.handle_input(&input) {
                if action == Action::Go {
                    self.terminal.banner.dismiss();
                }
                return Ok(action);
            }
        }
    }

    async fn ask(&mut self, question: &str, default: &str) -> Result<Option<String>, Halt> {
        let mut form = Form::new(question, Questions(vec![Question::new("Your answer", default)]));
        loop {
            let input = self.terminal.draw_and_read(&mut form).await?;
            match form.handle_input(&input) {
                Some(FormOutcome::Cancelled) => return Ok(None),
                Some(FormOutcome::Submitted) if form.model.answer(0).is_empty() => return Ok(Some(default.into())),
                Some(FormOutcome::Submitted) => return Ok(Some(form.model.answer(0).into())),
                None => {}
            }
        }
    }

    fn notify(&mut self, message: String) {
        self.view.notice = Some(message);
    }

    fn ring_bell(&mut self) {
        self.terminal.ring_bell();
    }

    fn has_focus(&self) -> bool {
        self.terminal.has_focus
    }

    fn set_exit_message(&mut self, message: Option<String>) {
        *self.exit_message = message;
    }

    async fn play(&mut self, session: Session, room: CurrentRoom) -> Result<(), Halt> {
        self.view.notice = None;
        event_loop::play(self.terminal, self.exit_message, session, room, None).await
    }

    async fn replay(&mut self, session: Session, state: State) -> Result<(), Halt> {
        event_loop::replay(self.terminal, session, state).await
    }
}
