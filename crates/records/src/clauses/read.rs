//! Parses settings from text.

use oxo_rules::Seat;

use super::{MARKER, VARIANTS_VERSION};
use crate::colours::opponent;
use crate::error::{Cause, ParseError};
use crate::settings::{Settings, Size, Start, Vocabulary, choice_named, opening_rule_named, variant_named};

/// The most choices that a file may list. It is more than any opening rule has, and bounds the work for each clause.
const MAX_CHOICES: usize = 16;

impl<'a> Settings<'a> {
    /// Reads the settings in a comment. A clause counts only if it consists entirely of settings, so that prose such as
    /// "an exact copy" sets nothing. After the marker there is no prose, so any other clause is an error.
    pub(crate) fn read_clauses(&mut self, text: &'a str) -> Result<(), ParseError<'a>> {
        match split_marker(text) {
            Some((version, _)) if version > VARIANTS_VERSION => return Err(Cause::Version(version).at(text)),
            Some((_, rest)) => return self.read_marked_clauses(rest),
            None => {}
        }
        for clause in text.split([',', ';']) {
            if let Some(settings) = self.clone().with_clause(clause, false) {
                *self = settings;
            }
        }
        Ok(())
    }

    /// Whether every clause of `text` is a setting.
    pub(crate) fn are_all_known(text: &'a str) -> bool {
        is_marked(text) || text.split([',', ';']).all(|clause| Self::default().with_clause(clause, false).is_some())
    }

    /// Reads text that oxo's own formats reserve for settings.
    pub(crate) fn read_marked_clauses(&mut self, text: &'a str) -> Result<(), ParseError<'a>> {
        self.is_marked = true;
        for clause in text.split([',', ';']) {
            *self = self.clone().with_clause(clause, true).ok_or_else(|| Cause::Setting(clause.into()).at(clause))?;
        }
        Ok(())
    }

    /// These settings with the clause applied, or `None` if it has a word that is not a setting.
    fn with_clause(mut self, clause: &'a str, is_marked: bool) -> Option<Self> {
        let lower = clause.to_lowercase().replace('×', "x");
        let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut rest = &words[..];
        while !rest.is_empty() {
            let used = self.read_plain_setting(rest, clause);
            rest = &rest[used.or_else(|| self.read_variant_setting(rest, clause, is_marked))?..];
        }
        Some(self)
    }

    /// Applies the setting of plain K in a row that `words` start with, and returns its number of words.
    fn read_plain_setting(&mut self, words: &[&str], clause: &'a str) -> Option<usize> {
        Some(match words {
            ["board" | "rule" | "rules" | "freestyle" | "gomoku", ..] => 1,
            ["size", size, ..] => {
                let columns = size.parse().ok().map(|columns| Size { columns, rows: None });
                self.size = Some((columns.or_else(|| self.parse_sides(size))?, clause));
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
                self.size = Some((self.parse_sides(words[0])?, clause));
                1
            }
        })
    }

    /// Like [`Self::read_plain_setting`], for the settings that came with variants.
    fn read_variant_setting(&mut self, words: &[&str], clause: &'a str, is_marked: bool) -> Option<usize> {
        Some(match words {
            _ if self.vocabulary == Vocabulary::Plain => return None,
            ["variant" | "opening", ..] => 1,
            ["exactly", ..] => {
                self.exact = true;
                1
            }
            ["rows", rows, ..] | [rows, "rows", ..] if rows.parse::<i64>().is_ok() => {
                self.rows = rows.parse().ok();
                2
            }
            // In a comment, "start 10" is as likely to be the time of day.
            ["start", count, ..] if is_marked => {
                self.start = Some((Start::FirstMoves(count.parse().ok()?), clause));
                2
            }
            ["chosen", rest @ ..] => {
                let choices = rest.iter().map_while(|word| choice_named(word)).take(MAX_CHOICES);
                self.chosen = choices.map(|choice| (choice, clause)).collect();
                1 + self.chosen.len()
            }
            [word, ..] if variant_named(word).is_some() => {
                self.name_variant(variant_named(word)?, clause);
                1
            }
            // People also write the rule's name as two words, as in "Swap 2".
            _ => {
                let named = |count| Some((opening_rule_named(&words.get(..count)?.concat())?, count));
                let (rule, count) = named(1).or_else(|| named(2))?;
                self.opening_rule = Some((rule, clause));
                count
            }
        })
    }

    /// Parses columns and rows, as in `7x6`.
    fn parse_sides(&self, word: &str) -> Option<Size> {
        let is_known = |(columns, rows): &(&str, &str)| columns == rows || self.vocabulary == Vocabulary::Full;
        let (columns, rows) = word.split_once('x').filter(is_known)?;
        Some(Size { columns: columns.parse().ok()?, rows: Some(rows.parse().ok()?) })
    }
}

/// Whether the text starts with the marker, and so is a line of settings.
pub(crate) fn is_marked(text: &str) -> bool {
    split_marker(text).is_some()
}

/// The one-digit version in a marker such as `oxo2`, and the text after it.
fn split_marker(text: &str) -> Option<(u32, &str)> {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
    let (name, digit) = word.split_at_checked(MARKER.len())?;
    let version = digit.parse().ok().filter(|version| (VARIANTS_VERSION..10).contains(version))?;
    name.eq_ignore_ascii_case(MARKER).then_some((version, rest))
}
