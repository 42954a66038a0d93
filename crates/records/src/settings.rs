//! The game settings that a file or the user gives.
//!
//! Formats that have no fields for them carry them as text, such as `size 6, k 4, exact`, which is parsed and written
//! here.

use oxo_protocol::State;
use oxo_rules::{Rules, Seat};

use crate::colours::{first_to_move, opponent};

pub(crate) const DEFAULT_SIZE: i64 = 15;

/// The settings that the user supplies for a file that does not state them. What the file states takes precedence.
#[derive(Default, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Assumed {
    /// The number of rows and of columns on the board.
    pub size: Option<u8>,
    /// The number of marks in a row that wins.
    pub k: Option<u8>,
}

impl Assumed {
    /// A setting that is `None` gets the format's default.
    pub fn new(size: Option<u8>, k: Option<u8>) -> Self {
        Self { size, k }
    }
}

/// The settings that a file states. Each value comes with its span, for error messages.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settings<'a> {
    pub(crate) size: Option<(i64, &'a str)>,
    pub(crate) k: Option<(i64, &'a str)>,
    pub(crate) players: Option<(i64, &'a str)>,
    pub(crate) first: Option<(Seat, &'a str)>,
    pub(crate) exact: bool,
    pub(crate) early_draw: bool,
}

impl<'a> Settings<'a> {
    /// Reads the settings in a comment. A clause counts only if it consists entirely of settings, so that prose such as
    /// "an exact copy" sets nothing.
    pub(crate) fn read_clauses(&mut self, text: &'a str) {
        for clause in text.split([',', ';']) {
            *self = self.with_clause(clause).unwrap_or(*self);
        }
    }

    /// These settings with the clause applied, or `None` if it has a word that is not a setting.
    fn with_clause(mut self, clause: &'a str) -> Option<Self> {
        let lower = clause.to_lowercase().replace('×', "x");
        let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut rest = &words[..];
        while !rest.is_empty() {
            let used = match rest {
                ["board" | "rule" | "rules" | "freestyle" | "gomoku", ..] => 1,
                ["size", size, ..] => {
                    self.size = Some((size.parse().ok().or_else(|| parse_square_size(size))?, clause));
                    2
                }
                ["k", k, ..] => {
                    self.k = Some((k.parse().ok()?, clause));
                    2
                }
                [k, "in", "a", "row", ..] => {
                    self.k = Some((k.parse().ok()?, clause));
                    4
                }
                ["exact" | "standard", ..] => {
                    self.exact = true;
                    1
                }
                ["early", "draw", ..] => {
                    self.early_draw = true;
                    2
                }
                ["player", "2", "starts", ..] => {
                    self.first = Some((opponent(Seat::FIRST), clause));
                    3
                }
                _ => {
                    self.size = Some((parse_square_size(rest[0])?, clause));
                    1
                }
            };
            rest = &rest[used..];
        }
        Some(self)
    }

    pub(crate) fn first_to_move(&self) -> Seat {
        self.first.map_or(Seat::FIRST, |(seat, _)| seat)
    }
}

fn parse_square_size(word: &str) -> Option<i64> {
    word.split_once('x').filter(|(width, height)| width == height)?.0.parse().ok()
}

/// K and the optional rules as text, such as `k 4, exact`.
pub(crate) fn describe_rules(state: &State) -> String {
    let exact = if state.exact { ", exact" } else { "" };
    let early_draw = if state.early_draw { ", early draw" } else { "" };
    format!("k {}{exact}{early_draw}", state.k)
}

/// A comment line that states every setting.
pub(crate) fn comment_line(state: &State) -> String {
    let first = if first_to_move(state) == Seat::FIRST { "" } else { ", player 2 starts" };
    format!("# size {}, {}{first}\n", state.size, describe_rules(state))
}

/// Whether every setting but the size has its default, so that a file need not state them.
pub(crate) fn are_default(state: &State) -> bool {
    let plain = !state.exact && !state.early_draw;
    plain && state.k == Rules::gomoku_k(state.size) && first_to_move(state) == Seat::FIRST
}
