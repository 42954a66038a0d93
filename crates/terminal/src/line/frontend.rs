//! The lobby's [`Frontend`] for the line client.
//!
//! A page is not printed again for every change. A typed number refers to the page as it was last printed, so an update
//! cannot change what the number means.

use oxo_protocol::{Analyze, Reply, Request, Review, State, printable};

use super::console::Console;
use super::game::{self, ReturnTo};
use super::{puzzle, replay};
use crate::connection::Session;
use crate::error::Halt;
use crate::game::{CurrentRoom, PuzzleAttempt, PuzzleCommand};
use crate::lobby::{Action, Frontend, MenuPage, Row, RowKind};
use crate::text::analysis::best_lines;

pub(super) struct LineFrontend<'a> {
    console: &'a mut Console,
    /// The page as it was last printed. `None` if the next page must be printed.
    printed: Option<MenuPage>,
    /// Whether the user has been told that the printed page is out of date.
    has_announced_change: bool,
    /// The puzzle as it was last printed, and whether it still waits for a command.
    printed_puzzle: Option<(PuzzleAttempt, bool)>,
}

impl<'a> LineFrontend<'a> {
    pub(super) fn new(console: &'a mut Console) -> Self {
        Self { console, printed: None, has_announced_change: false, printed_puzzle: None }
    }

    fn print(&mut self, page: &MenuPage) {
        self.console.print(format!("\n{}", page.title));
        let mut numbers = 1..;
        for Row { text, kind } in &page.rows {
            self.console.print(match kind {
                RowKind::Heading => format!("{text}:"),
                RowKind::Text if text.is_empty() => String::new(),
                RowKind::Text => format!("     {text}"),
                RowKind::Choice { keyword, .. } => {
                    let keyword = keyword
                        .as_ref()
                        .filter(|keyword| !text.contains(*keyword))
                        .map(|keyword| format!(" [{keyword}]"));
                    format!("{:3}. {text}{}", numbers.next().unwrap_or_default(), keyword.unwrap_or_default())
                }
            });
        }
        (self.printed, self.has_announced_change, self.printed_puzzle) = (Some(page.clone()), false, None);
    }
}

impl Frontend for LineFrontend<'_> {
    async fn choose(&mut self, page: MenuPage) -> Result<Action, Halt> {
        loop {
            match &self.printed {
                Some(old) if old.title != page.title || old.reprint_key != page.reprint_key => self.print(&page),
                Some(old) if *old != page && !std::mem::replace(&mut self.has_announced_change, true) => {
                    self.console.print("This has changed. Press Enter to see how it stands.");
                }
                Some(_) => {}
                None => self.print(&page),
            }
            if !self.console.is_in_prompt() {
                self.console.prompt("Type a number or a word in brackets, back, or quit:");
            }
            let Some(line) = self.console.next_line().await else {
                if page.waits_after_eof {
                    self.console.print_notifications().await;
                }
                return Err(Halt::Quit);
            };
            let printed = self.printed.take().unwrap_or_default();
            let by_number = line
                .trim_end_matches('.')
                .parse::<usize>()
                .ok()
                .and_then(|it| printed.choices().nth(it.checked_sub(1)?));
            match (line.to_lowercase().as_str(), by_number.map(|(_, action)| action).or(page.by_keyword(&line))) {
                ("", _) => {}
                ("back" | "menu", _) => return Ok(Action::Back),
                ("quit" | "exit" | "q", _) => return Ok(Action::Quit),
                (_, Some(action)) => return Ok(action.clone()),
                ("go", None) => return Ok(Action::Go),
                (_, None) => {
                    self.console.print(format!("\"{:.40}\" is not one of the choices.", printable(&line)));
                    self.printed = Some(printed);
                }
            }
        }
    }

    async fn ask(&mut self, question: &str, default: &str) -> Result<Option<String>, Halt> {
        let prompt = if default.is_empty() { question.into() } else { format!("{question} [{default}]") };
        let answer =
            self.console.ask(prompt, |line| Ok(if line.is_empty() { default } else { line }.to_owned())).await?;
        Ok(Some(answer))
    }

    async fn ask_secret(&mut self, question: &str) -> Result<Option<String>, Halt> {
        Ok(Some(self.console.ask_secret(question).await?).filter(|answer| !answer.is_empty()))
    }

    async fn attempt_puzzle(&mut self, attempt: &PuzzleAttempt) -> Result<PuzzleCommand, Halt> {
        if !matches!(&self.printed_puzzle, Some((printed, true)) if printed == attempt) {
            puzzle::print(self.console, attempt, self.printed_puzzle.as_ref().map(|(printed, _)| printed));
        }
        self.printed = None;
        let (_, is_waiting) = self.printed_puzzle.insert((attempt.clone(), true));
        puzzle::read_command(self.console, attempt).await.inspect(|_| *is_waiting = false)
    }

    /// The line client cannot branch from a replay, so it prints the engine's best lines.
    async fn analyse(&mut self, mut session: Session, state: State) -> Result<(), Halt> {
        let request = Request::Analyze(Box::new(Analyze::new(Review::of(&state), None)));
        if let Reply::Analysis(found) = session.connection.ask(request).await? {
            self.console.print_all(best_lines(&state, &found));
        }
        Ok(())
    }

    fn notify(&mut self, message: String) {
        self.console.print(message);
    }

    fn ring_bell(&mut self) {
        self.console.ring_bell();
    }

    /// A terminal reports its focus only to a program that takes over the keyboard, which the line client does not.
    fn has_focus(&self) -> bool {
        true
    }

    fn set_exit_message(&mut self, message: Option<String>) {
        self.console.exit_message = message;
    }

    async fn play(&mut self, session: Session, room: CurrentRoom) -> Result<(), Halt> {
        self.printed = None;
        game::play(self.console, session, room, ReturnTo::Lobby).await.map(drop)
    }

    async fn replay(&mut self, _: Session, state: State) -> Result<(), Halt> {
        replay::print(self.console, &state);
        Ok(())
    }
}
