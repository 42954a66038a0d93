//! The screen for playing or watching in a room. `keys` handles its input, `cursor` keeps the cursor where a
//! move is possible, and `draw` and `key_hints` are its output.

mod cursor;
mod draw;
mod key_hints;
mod keys;

use oxo_client::Update;
use oxo_protocol::{Event, Hint, Reply};
use oxo_rules::{Choice, Coord};
use ratatui::layout::Rect;

use crate::connection::Location;
use crate::game::{CurrentRoom, Intent};
use crate::grid::Grid;
use crate::text;
use crate::tui::widgets::board::BoardLayout;
use keys::LastLetter;

/// The maximum number of entries in the log beside the board.
const LOG_LINES: usize = 200;

pub(crate) struct GameScreen {
    pub room: CurrentRoom,
    location: Location,
    cursor: Coord,
    /// Where the board was last drawn. `None` if it is not on the screen.
    board: Option<BoardLayout>,
    /// Where each choice of an opening rule was last drawn.
    choice_areas: Vec<(Choice, Rect)>,
    /// Whether the game's rules are shown in place of the board.
    shows_rules: bool,
    pub log: Vec<String>,
    /// Why the last request was refused. It is shown until the next key or event.
    pub refusal: Option<String>,
    prompt: Option<Prompt>,
    /// The last key, if it was a letter during play. With a digit after it, it becomes the start of a cell's name.
    last_letter: Option<LastLetter>,
}

/// A prompt on the status line, which takes all keys while it is open.
enum Prompt {
    /// A chat message that is being typed.
    Chat(String),
    /// A cell that is being typed, as `h8` or `7 7`.
    Cell(String),
    /// A yes-or-no question, and what a yes does.
    Confirm(&'static str, Intent),
}

/// What the screen asks its event loop to do.
#[derive(PartialEq, Debug)]
pub(crate) enum Command {
    Do(Intent),
    Replay,
    Leave,
}

impl GameScreen {
    pub(crate) fn new(room: CurrentRoom, location: Location) -> Self {
        let middle = Coord { row: room.state.rows() / 2, col: room.state.size / 2 };
        let mut screen = Self {
            room,
            location,
            cursor: middle,
            board: None,
            choice_areas: Vec::new(),
            shows_rules: false,
            log: Vec::new(),
            refusal: None,
            prompt: None,
            last_letter: None,
        };
        screen.move_cursor_to_legal_cell();
        screen
    }

    fn grid(&self) -> Grid {
        Grid::of(&self.room.state)
    }

    /// The choices from which the user must pick now. It is empty unless that is so.
    fn own_choices(&self) -> &[Choice] {
        if self.room.state.is_your_turn() { &self.room.state.playable.choices } else { &[] }
    }

    pub(crate) fn apply(&mut self, update: &Update) {
        let (was_legal, was_in_play) = (self.room.state.playable.legal.clone(), self.room.is_in_play());
        let lines = self.room.apply(update);
        if self.room.state.playable.legal != was_legal && !matches!(self.prompt, Some(Prompt::Cell(_))) {
            self.move_cursor_to_legal_cell();
        }
        // The server takes it that the user sees a game which starts or resumes, so the rules must not cover it.
        self.shows_rules &= was_in_play || !self.room.is_in_play();
        if matches!(update, Update::Room { event: Some(_), .. } | Update::Online) {
            self.refusal = None;
        }
        match update {
            Update::Reply { outcome: Err(refusal), .. } => self.refusal = Some(text::refusal(refusal)),
            Update::Reply { outcome: Ok(Reply::Hint(Hint { row, col, choice: None, .. })), .. } => {
                self.cursor = Coord { row: *row, col: *col };
                self.log.extend(lines);
            }
            // The board already shows a move, which is the first message. The title shows the connection.
            Update::Room { event: Some(Event::Moved { .. }), .. } if text::has_anyone_moved(&self.room.state) => {
                self.log.extend(lines.into_iter().skip(1))
            }
            Update::Offline | Update::Online => {}
            _ => self.log.extend(lines),
        }
        if !self.room.is_in_play() || !self.own_choices().is_empty() {
            self.prompt.take_if(|prompt| matches!(prompt, Prompt::Cell(_)));
            self.last_letter = None;
        }
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
    }
}
