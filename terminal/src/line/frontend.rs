//! The hall in lines. A sheet is printed when it is asked for, and its numbers keep their meaning until the next.

use oxo_protocol::{State, printable};

use super::console::Console;
use super::game::{self, Afterwards};
use super::replay;
use crate::connection::Visit;
use crate::error::Halt;
use crate::game::Table;
use crate::lobby::{Action, Front, Role, Row, Sheet};

pub(super) struct PlainFront<'a> {
    console: &'a mut Console,
    /// `None` when the next sheet is to be printed.
    printed: Option<Sheet>,
    has_noted_change: bool,
}

impl<'a> PlainFront<'a> {
    pub(super) fn new(console: &'a mut Console) -> Self {
        Self { console, printed: None, has_noted_change: false }
    }

    fn print(&mut self, sheet: &Sheet) {
        self.console.say(format!("\n{}", sheet.title));
        let mut numbers = 1..;
        for Row { text, role } in &sheet.rows {
            self.console.say(match role {
                Role::Heading => format!("{text}:"),
                Role::Text if text.is_empty() => String::new(),
                Role::Text => format!("     {text}"),
                Role::Choice { word, .. } => {
                    let word = word.as_ref().filter(|word| !text.contains(*word)).map(|word| format!(" [{word}]"));
                    format!("{:3}. {text}{}", numbers.next().unwrap_or_default(), word.unwrap_or_default())
                }
            });
        }
        (self.printed, self.has_noted_change) = (Some(sheet.clone()), false);
    }
}

impl Front for PlainFront<'_> {
    async fn choose(&mut self, sheet: Sheet) -> Result<Action, Halt> {
        loop {
            match &self.printed {
                Some(old) if old.title != sheet.title || old.stage != sheet.stage => self.print(&sheet),
                Some(old) if *old != sheet && !std::mem::replace(&mut self.has_noted_change, true) => {
                    self.console.say("This has changed. Press Enter to see how it stands.");
                }
                Some(_) => {}
                None => self.print(&sheet),
            }
            if !self.console.is_in_prompt() {
                self.console.prompt("Type a number or a word in brackets, back, or quit:");
            }
            let Some(line) = self.console.line().await else {
                return if sheet.outlasts_input { std::future::pending().await } else { Err(Halt::Leave) };
            };
            let printed = self.printed.take().unwrap_or_default();
            let by_number = line
                .trim_end_matches('.')
                .parse::<usize>()
                .ok()
                .and_then(|it| printed.choices().nth(it.checked_sub(1)?));
            match (line.to_lowercase().as_str(), by_number.map(|(_, action)| action).or(sheet.by_word(&line))) {
                ("", _) => {}
                ("back" | "menu", _) => return Ok(Action::Back),
                ("quit" | "exit" | "q", _) => return Ok(Action::Quit),
                (_, Some(action)) => return Ok(action.clone()),
                (_, None) => {
                    self.console.say(format!("\"{:.40}\" is not one of the choices.", printable(&line)));
                    self.printed = Some(printed);
                }
            }
        }
    }

    async fn ask(&mut self, question: &str, usual: &str) -> Result<Option<String>, Halt> {
        let prompt = if usual.is_empty() { question.into() } else { format!("{question} [{usual}]") };
        let answer = self.console.ask(prompt, |line| Ok(if line.is_empty() { usual } else { line }.to_owned())).await?;
        Ok(Some(answer))
    }

    fn say(&mut self, news: String) {
        self.console.say(news);
    }

    fn part_with(&mut self, words: Option<String>) {
        self.console.parting = words;
    }

    async fn play(&mut self, visit: Visit, table: Table) -> Result<(), Halt> {
        self.printed = None;
        game::play(self.console, visit, table, Afterwards::Hall).await.map(drop)
    }

    async fn replay(&mut self, _: Visit, state: State) -> Result<(), Halt> {
        replay::print(self.console, &state);
        Ok(())
    }
}
