//! The screen for playing or watching in a room. `keys` handles its input, and `draw` its output.

mod draw;
mod keys;

use oxo_client::Update;
use oxo_protocol::{Event, Hint, Reply};
use oxo_rules::Coord;

use crate::connection::Location;
use crate::game::{CurrentRoom, Intent};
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
        let middle = Coord { row: room.state.size / 2, col: room.state.size / 2 };
        Self {
            room,
            location,
            cursor: middle,
            board: None,
            log: Vec::new(),
            refusal: None,
            prompt: None,
            last_letter: None,
        }
    }

    pub(crate) fn apply(&mut self, update: &Update) {
        let lines = self.room.apply(update);
        if matches!(update, Update::Room { event: Some(_), .. } | Update::Online) {
            self.refusal = None;
        }
        match update {
            Update::Reply { outcome: Err(refusal), .. } => self.refusal = Some(text::refusal(refusal)),
            Update::Reply { outcome: Ok(Reply::Hint(Hint { row, col, .. })), .. } => {
                self.cursor = Coord { row: *row, col: *col };
                self.log.extend(lines);
            }
            // The board already shows a move, which is the first message. The title shows the connection.
            Update::Room { event: Some(Event::Moved { .. }), .. } => self.log.extend(lines.into_iter().skip(1)),
            Update::Offline | Update::Online => {}
            _ => self.log.extend(lines),
        }
        if !self.room.is_in_play() {
            self.prompt.take_if(|prompt| matches!(prompt, Prompt::Cell(_)));
            self.last_letter = None;
        }
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
    }
}
