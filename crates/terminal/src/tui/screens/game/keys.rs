//! What keys, clicks and pastes do in a room.
//!
//! Many letters are both a command and a column, as `i` asks for a hint and `i9` is a cell. During play, a letter that
//! is followed by a digit is always a cell. So a command that has an effect waits a moment for that digit. Where a
//! player picks a column, its letter alone does that, and the command is the capital.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use oxo_protocol::limits::CHAT_LENGTH;
use oxo_protocol::{OfferKind, Status};
use oxo_rules::Coord;
use unicode_segmentation::UnicodeSegmentation;

use super::key_hints::choice_key;
use super::{Command, GameScreen, Prompt};
use crate::game::{Intent, parse_cell};
use crate::text;
use crate::tui::input::Input;
use crate::tui::widgets::rules;

/// How long a letter's command waits for a digit.
const DIGIT_WAIT: Duration = Duration::from_secs(1);
/// The most characters in a typed cell. The longest spelling is like `(19, 19)`.
const MAX_CELL_LENGTH: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct LastLetter {
    pub letter: char,
    /// When its command is to run, if it has not run yet.
    pub command_due: Option<Instant>,
}

impl GameScreen {
    /// Handles one input. Call [`Self::run_waiting_command_before`] first.
    pub(crate) fn handle_input(&mut self, input: &Input) -> Option<Command> {
        if *input == Input::Redraw {
            return None;
        }
        if std::mem::take(&mut self.shows_rules) {
            return None;
        }
        self.refusal = None;
        if self.prompt.is_none() && !self.own_choices().is_empty() {
            return self.on_input_while_choosing(input);
        }
        let (last, is_in_play) = (self.last_letter.take(), self.room.is_in_play());
        let waiting = last.filter(|last| last.command_due.is_some());
        match (self.prompt.take(), input) {
            (None | Some(Prompt::Confirm(..)), &Input::Key(KeyCode::Char(digit @ '0'..='9'))) if is_in_play => {
                self.show_typed_cell(last.map(|last| last.letter).into_iter().chain([digit]).collect())
            }
            (Some(prompt), _) => self.on_prompt_input(prompt, input),
            (None, Input::Key(KeyCode::Enter)) if let Some(last) = waiting => self.on_letter(last.letter),
            (None, Input::Key(KeyCode::Esc | KeyCode::Backspace)) if waiting.is_some() => None,
            (None, Input::Key(KeyCode::Char(':'))) if is_in_play => self.show_typed_cell(String::new()),
            (None, Input::Paste(_)) if is_in_play => self.on_prompt_input(Prompt::Cell(String::new()), input),
            (None, &Input::Key(KeyCode::Char(letter))) if is_in_play && letter.is_ascii_alphabetic() => {
                self.on_letter_in_play(letter)
            }
            (None, Input::Click(at)) => {
                self.cursor = self.board?.cell_at(*at)?;
                self.on_key(KeyCode::Enter)
            }
            (None, _) => self.on_key(input.as_navigation_key()?),
        }
    }

    /// When [`Self::run_waiting_command`] is due, if a letter is waiting for a digit.
    pub(crate) fn waiting_command_due(&self) -> Option<Instant> {
        self.last_letter?.command_due
    }

    /// Runs the command of a letter that no digit has followed.
    pub(crate) fn run_waiting_command(&mut self) -> Option<Command> {
        let last = self.last_letter.as_mut()?;
        let letter = last.command_due.take().map(|_| last.letter)?;
        self.on_letter(letter)
    }

    /// Runs a letter's waiting command now, if the `next` input shows that no cell is being typed.
    pub(crate) fn run_waiting_command_before(&mut self, next: &Input) -> Option<Command> {
        use KeyCode::{Backspace, Char, Enter, Esc};
        match next {
            Input::Redraw | Input::Key(Char('0'..='9') | Enter | Esc | Backspace) => None,
            _ => self.run_waiting_command(),
        }
    }

    /// No cell can be played while a choice is due, so each letter is a choice or a command at once.
    fn on_input_while_choosing(&mut self, input: &Input) -> Option<Command> {
        let choice = match *input {
            Input::Click(at) => self.choice_areas.iter().find(|(_, area)| area.contains(at)).map(|&(choice, _)| choice),
            Input::Key(KeyCode::Char(letter)) => {
                self.own_choices().iter().copied().find(|&it| choice_key(it).starts_with(letter.to_ascii_lowercase()))
            }
            _ => None,
        };
        match (choice, input.as_navigation_key()) {
            (Some(choice), _) => Some(Command::Do(Intent::Choose(choice))),
            (None, None | Some(KeyCode::Enter | KeyCode::Char('0'..='9' | ':'))) => {
                let keys = Vec::from_iter(self.own_choices().iter().copied().map(choice_key));
                self.refusal = Some(format!("A choice is due first. Press one of: {}", keys.join(" ")));
                None
            }
            (None, Some(KeyCode::Char('d'))) => self.ask_about_draw(),
            (None, Some(key)) => self.on_key(key),
        }
    }

    fn on_prompt_input(&mut self, prompt: Prompt, input: &Input) -> Option<Command> {
        match (prompt, input) {
            (Prompt::Confirm(_, intent), Input::Key(KeyCode::Char('y' | 'Y'))) => Some(Command::Do(intent)),
            (Prompt::Confirm(..), _) | (_, Input::Key(KeyCode::Esc)) => None,
            (Prompt::Chat(text), Input::Key(KeyCode::Enter)) => {
                (!text.trim().is_empty()).then_some(Command::Do(Intent::Say(text)))
            }
            (Prompt::Chat(mut text), _) => {
                input.edit(&mut text);
                // The server would refuse a longer message, and the user would lose all of it.
                self.prompt = Some(Prompt::Chat(truncated(text, CHAT_LENGTH)));
                None
            }
            (Prompt::Cell(text), Input::Key(KeyCode::Enter)) => match parse_cell(&text, self.grid()) {
                Ok((row, col)) => self.board.map(|_| Command::Do(Intent::Move(row, col))),
                Err(reason) => {
                    self.refusal = Some(format!("{reason}."));
                    None
                }
            },
            (Prompt::Cell(mut text), Input::Key(KeyCode::Char(_) | KeyCode::Backspace) | Input::Paste(_)) => {
                input.edit(&mut text);
                if text.is_empty() { None } else { self.show_typed_cell(truncated(text, MAX_CELL_LENGTH)) }
            }
            (Prompt::Cell(_), _) => self.handle_input(input),
        }
    }

    /// Opens the prompt for a cell with `text` in it, and moves the cursor there if it is a cell already.
    fn show_typed_cell(&mut self, mut text: String) -> Option<Command> {
        let grid = self.grid();
        // In `l7 7`, the letter was a key that came before the two numbers.
        if text.starts_with(|first: char| first.is_ascii_alphabetic())
            && text.contains([' ', ','])
            && parse_cell(&text[1..], grid).is_ok()
            && text[1..].starts_with(|next: char| next.is_ascii_digit())
        {
            text.remove(0);
        }
        self.cursor = parse_cell(&text, grid).ok().and_then(|(row, col)| grid.coord(row, col)).unwrap_or(self.cursor);
        self.prompt = Some(Prompt::Cell(text));
        None
    }

    /// The column that `letter` picks by itself. The letters that move the cursor or decline an offer go on doing
    /// that.
    pub(super) fn column_picked_by(&self, letter: char) -> Option<u8> {
        let picks = self.grid().is_played_by_column() && self.room.is_in_play() && letter.is_ascii_lowercase();
        let declines = letter == 'n' && self.room.state.offers_to_you().next().is_some();
        self.grid().column_of(letter).filter(|_| picks && !declines && !"hjkl".contains(letter))
    }

    fn on_letter_in_play(&mut self, letter: char) -> Option<Command> {
        let (grid, small) = (self.grid(), letter.to_ascii_lowercase());
        let is_column = grid.column_of(letter).is_some();
        self.last_letter =
            (is_column || !grid.is_played_by_column()).then_some(LastLetter { letter, command_due: None });
        match letter {
            _ if let Some(col) = self.column_picked_by(letter) => {
                self.cursor.col = col;
                None
            }
            _ if !is_column => self.on_letter(letter),
            'D' if grid.is_played_by_column() => self.ask_about_draw(),
            'C' | 'I' | 'M' | 'N' | 'n' | 'P' | 'Q' | 'T' if grid.is_played_by_column() => self.on_letter(small),
            // These only move the cursor or ask a question, so they need not wait.
            'h' | 'j' | 'k' | 'l' | 'R' => self.on_letter(letter),
            'd' => self.ask_about_draw(),
            'c' | 'i' | 'm' | 'n' | 'p' | 'q' | 't' => {
                self.last_letter = Some(LastLetter { letter, command_due: Some(Instant::now() + DIGIT_WAIT) });
                None
            }
            _ => self.show_typed_cell(letter.into()),
        }
    }

    fn on_letter(&mut self, letter: char) -> Option<Command> {
        self.on_key(Input::Key(KeyCode::Char(letter)).as_navigation_key()?)
    }

    fn on_key(&mut self, key: KeyCode) -> Option<Command> {
        let (state, Coord { row, col }) = (&self.room.state, self.cursor);
        let is_playing = self.room.has_unfinished_game();
        let intent = match key {
            KeyCode::Esc => return Some(Command::Leave),
            KeyCode::Char('v') => return Some(Command::Replay),
            // No move is played while the board is not visible.
            KeyCode::Enter if is_playing => self.board.map(|_| Intent::Move(row.into(), col.into()))?,
            KeyCode::Char('u') => Intent::Offer(OfferKind::Undo),
            KeyCode::Char('U') => Intent::Offer(OfferKind::Redo),
            KeyCode::Char('d') if !state.is_at_one_screen() => Intent::Offer(OfferKind::Draw),
            KeyCode::Char('d') if is_playing => return self.ask_about_draw(),
            KeyCode::Char('R') if is_playing => return self.ask("Resign?", Intent::Resign),
            KeyCode::Char('x') if is_playing => return self.ask("Discard this game?", Intent::Discard),
            KeyCode::Char('r') => Intent::Offer(OfferKind::Rematch),
            KeyCode::Char('p') if state.status == Status::Paused => Intent::Resume,
            KeyCode::Char('p') => Intent::Offer(OfferKind::Pause),
            KeyCode::Char(answer @ ('y' | 'n')) => Intent::Answer { accept: answer == 'y' },
            KeyCode::Char('w') => Intent::Withdraw(None),
            KeyCode::Char('s') if state.you.is_empty() => Intent::TakeSeat(None),
            KeyCode::Char('c') => Intent::Claim,
            KeyCode::Char('i') => Intent::Hint,
            KeyCode::Char('m') => {
                self.room.is_muted ^= true;
                self.log.push(text::mute_status(self.room.is_muted).into());
                Intent::Mute(self.room.is_muted)
            }
            _ => {
                self.on_local_key(key);
                return None;
            }
        };
        Some(Command::Do(intent))
    }

    fn ask_about_draw(&mut self) -> Option<Command> {
        let question = if self.room.state.is_at_one_screen() { "Call it a draw?" } else { "Offer a draw?" };
        self.ask(question, Intent::Offer(OfferKind::Draw))
    }

    /// Opens a yes-or-no question, to which a yes means `intent`.
    fn ask(&mut self, question: &'static str, intent: Intent) -> Option<Command> {
        self.prompt = Some(Prompt::Confirm(question, intent));
        None
    }

    /// Handles the keys that move the cursor, or open the chat or the rules.
    fn on_local_key(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char('t') => self.prompt = Some(Prompt::Chat(String::new())),
            rules::KEY => self.shows_rules = true,
            _ => self.step_cursor(key),
        }
    }
}

/// The first `length` characters of `text`, as a reader counts them.
fn truncated(mut text: String, length: usize) -> String {
    text.truncate(text.grapheme_indices(true).nth(length).map_or(text.len(), |(index, _)| index));
    text
}
