//! The rules in words, such as `size 6, k 4, exact`, for the formats that have no fields for them.

use oxo_protocol::State;
use oxo_rules::{Rules, Seat};

use crate::colours::{first_to_move, opponent};

pub(crate) const DEFAULT_SIZE: i64 = 15;

/// What the user says for files that do not say it themselves.
#[derive(Default, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Assumed {
    /// The side of the board.
    pub size: Option<u8>,
    /// How many in a row win.
    pub k: Option<u8>,
}

impl Assumed {
    /// With `None`, the format's own default holds.
    pub fn new(size: Option<u8>, k: Option<u8>) -> Self {
        Self { size, k }
    }
}

/// Each number comes with the slice of the file that gave it.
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
    /// Takes in the clauses that hold nothing but settings, so that prose such as "an exact copy" sets none.
    pub(crate) fn read_clauses(&mut self, text: &'a str) {
        for clause in text.split([',', ';']) {
            *self = self.with_clause(clause).unwrap_or(*self);
        }
    }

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

/// K and the variants in force.
pub(crate) fn describe_rules(state: &State) -> String {
    let exact = if state.exact { ", exact" } else { "" };
    let early_draw = if state.early_draw { ", early draw" } else { "" };
    format!("k {}{exact}{early_draw}", state.k)
}

/// A comment line with every setting.
pub(crate) fn comment_line(state: &State) -> String {
    let first = if first_to_move(state) == Seat::FIRST { "" } else { ", player 2 starts" };
    format!("# size {}, {}{first}\n", state.size, describe_rules(state))
}

/// Whether a reader that knows only the size gets the rest right.
pub(crate) fn are_default(state: &State) -> bool {
    let plain = !state.exact && !state.early_draw;
    plain && state.k == Rules::gomoku_k(state.size) && first_to_move(state) == Seat::FIRST
}
