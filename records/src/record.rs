//! What a file says, before the rules have judged it.

use oxo_rules::Seat;

use crate::settings::Settings;
use crate::stated_result::StatedResult;

#[derive(Default)]
pub(crate) struct Record<'a> {
    pub(crate) settings: Settings<'a>,
    /// The size to use if neither the file nor the user gives one, and it is not the usual one.
    pub(crate) inferred_size: Option<i64>,
    pub(crate) players: Vec<Player>,
    pub(crate) moves: Vec<RawMove<'a>>,
    /// How many of the first moves are stones whose order the file leaves open.
    pub(crate) setup: usize,
    pub(crate) retired: Vec<(Seat, &'a str)>,
    pub(crate) result: Option<StatedResult>,
}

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

/// A move as the file has it. Rows and columns count from 0.
#[derive(Clone, Copy)]
pub(crate) struct RawMove<'a> {
    pub(crate) text: &'a str,
    pub(crate) seat: Option<Seat>,
    pub(crate) row: i64,
    pub(crate) col: i64,
}

/// A row or column as a letter from `a`.
pub(crate) fn letter(index: u8) -> char {
    b'a'.saturating_add(index).into()
}

/// The row or column that a letter of either case stands for.
pub(crate) fn index_of(letter: u8) -> Option<i64> {
    letter.is_ascii_alphabetic().then(|| (letter.to_ascii_lowercase() - b'a').into())
}
