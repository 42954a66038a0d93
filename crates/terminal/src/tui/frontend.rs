//! The lobby's [`Frontend`] for the full-screen client.

use oxo_protocol::State;

use super::event_loop;
use super::screens::menu_page::MenuPageScreen;
use super::screens::puzzle::PuzzleScreen;
use super::terminal::Terminal;
use super::widgets::form::{Form, FormOutcome, Question, Questions};
use crate::connection::Session;
use crate::error::Halt;
use crate::game::{CurrentRoom, PuzzleAttempt, PuzzleCommand};
use crate::lobby::{Action, Frontend, MenuPage};

pub(super) struct TuiFrontend<'a> {
    terminal: &'a mut Terminal,
    exit_message: &'a mut Option<String>,
    view: MenuPageScreen,
    puzzle: Option<PuzzleScreen>,
}

impl<'a> TuiFrontend<'a> {
    pub(super) fn new(terminal: &'a mut Terminal, exit_message: &'a mut Option<String>) -> Self {
        Self { terminal, exit_message, view: MenuPageScreen::default(), puzzle: None }
    }

    /// Asks one question, below any message that has not been shown yet. `None` if the user cancels.
    async fn run_form(&mut self, title: &str, question: Question) -> Result<Option<String>, Halt> {
        let mut form = Form::new(title, Questions(vec![question]));
        form.notice = self.view.notice.take();
        loop {
            let input = self.terminal.draw_and_read(&mut form).await?;
            match form.handle_input(&input) {
                Some(FormOutcome::Cancelled) => return Ok(None),
                Some(FormOutcome::Submitted) => return Ok(Some(form.model.answer(0).into())),
                None => {}
            }
        }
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
        let answer = self.run_form(question, Question::new("Your answer", default)).await?;
        Ok(answer.map(|answer| if answer.is_empty() { default.into() } else { answer }))
    }

    async fn ask_secret(&mut self, question: &str) -> Result<Option<String>, Halt> {
        Ok(self.run_form(question, Question::secret("Your answer")).await?.filter(|answer| !answer.is_empty()))
    }

    async fn attempt_puzzle(&mut self, attempt: &PuzzleAttempt) -> Result<PuzzleCommand, Halt> {
        let earlier = self.puzzle.take();
        let screen = self.puzzle.insert(PuzzleScreen::new(attempt.clone(), earlier));
        self.terminal.capture_mouse(true)?;
        loop {
            let input = self.terminal.draw_and_read(screen).await?;
            if let Some(command) = screen.handle_input(&input) {
                return Ok(command);
            }
        }
    }

    async fn analyse(&mut self, session: Session, state: State) -> Result<(), Halt> {
        event_loop::replay(self.terminal, session, state).await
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
