//! The intermediate form that every format's parser produces.

use oxo_rules::Seat;

use crate::error::ParseError;
use crate::settings::{Settings, Vocabulary};
use crate::stated_result::StatedResult;

/// The contents of a file, before validation against the rules. Its `&str`s are spans for error messages.
#[derive(Default)]
pub(crate) struct Record<'a> {
    pub(crate) settings: Settings<'a>,
    /// The board size that the moves suggest. It applies if neither the file nor the user gives one.
    pub(crate) inferred_size: Option<i64>,
    /// Whether the seats in `players`, `moves` and `result` stand for colours, with seat 0 for Black. Black is whoever
    /// owns the first stone, which under an opening rule only the replay can tell.
    pub(crate) is_by_colour: bool,
    /// The seat that the file says holds Black. The replay must agree.
    pub(crate) black: Option<(Seat, &'a str)>,
    pub(crate) players: Vec<Player>,
    pub(crate) moves: Vec<RawMove<'a>>,
    /// Whether the rows of `moves` count from the bottom, and so must be turned once the board is known.
    pub(crate) rows_from_bottom: bool,
    /// The number of leading `moves` that are setup stones, whose order the file does not specify.
    pub(crate) setup: usize,
    /// The seat that the file says is to move after those, if no move follows.
    pub(crate) turn_after_setup: Option<Seat>,
    /// Whether the file says that one side won, and not which. Unless the board shows it, that is the last to move.
    pub(crate) is_decided: bool,
    pub(crate) retired: Vec<(Seat, &'a str)>,
    pub(crate) result: Option<StatedResult>,
    /// What the bot that forfeited did. It may be empty.
    pub(crate) detail: String,
    /// The time of each move. It counts only if there is one for every move.
    pub(crate) times_ms: Vec<u32>,
    pub(crate) notes: RawNotes<'a>,
    /// What was left out, or read otherwise than the file says.
    pub(crate) warnings: Vec<ParseError<'a>>,
}

impl Record<'_> {
    /// An empty record of a format that knows only Black and White.
    pub(crate) fn by_colour(vocabulary: Vocabulary) -> Self {
        Self { settings: Settings::new(vocabulary), is_by_colour: true, ..Self::default() }
    }
}

/// A player's name and symbol as the file has them. Either may be empty.
#[derive(Clone, Default)]
pub(crate) struct Player {
    pub(crate) name: String,
    pub(crate) symbol: String,
}

impl Player {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// A move that has not been validated, with its span in `text`. Rows and columns count from 0.
#[derive(Clone, Copy)]
pub(crate) struct RawMove<'a> {
    pub(crate) text: &'a str,
    pub(crate) seat: Option<Seat>,
    pub(crate) row: i64,
    pub(crate) col: i64,
}

/// The letter for a row or column, with `a` for 0.
pub(crate) fn letter(index: u8) -> char {
    b'a'.saturating_add(index).into()
}

/// The row or column for a letter, ignoring case.
pub(crate) fn index_of(letter: u8) -> Option<i64> {
    letter.is_ascii_alphabetic().then(|| (letter.to_ascii_lowercase() - b'a').into())
}

/// The notes as the file has them. Positions are numbered as in [`oxo_protocol::Notes`].
#[derive(Default)]
pub(crate) struct RawNotes<'a> {
    pub(crate) title: String,
    pub(crate) date: String,
    pub(crate) event: String,
    /// Each move, after the number of the position in which it is made. That is lower than the one it leads to.
    pub(crate) variations: Vec<(usize, RawMove<'a>)>,
    pub(crate) comments: Vec<(usize, String)>,
}
