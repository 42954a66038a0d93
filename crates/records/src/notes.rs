//! Validates a record's variations and comments, and puts them in one order, so that equal notes compare as equal.

use std::collections::BTreeMap;

use oxo_protocol::{Comment, Notes, VariationMove, printable};
use oxo_rules::{Position, Ruleset, Seat};

use crate::colours::opponent;
use crate::error::{Cause, ParseError};
use crate::record::RawNotes;

/// The most characters that are kept of a title, a date or an event.
const MAX_LABEL: usize = 200;

struct Walk<'a, 'b> {
    raw: &'b RawNotes<'a>,
    /// For each position, the indexes of the variation moves that are made in it.
    children: BTreeMap<usize, Vec<usize>>,
    /// The length of the main line in the file, and as it is kept.
    lengths: [usize; 2],
    /// The number of each position of a variation in the file, and as it is kept.
    numbers: BTreeMap<usize, usize>,
    kept: Vec<VariationMove>,
    warnings: &'b mut Vec<ParseError<'a>>,
}

/// The notes on the game that led to `end`, whose file has `stated_moves` on its main line. A variation with an illegal
/// move is cut short there, with a warning.
pub(crate) fn validate<'a>(
    raw: &RawNotes<'a>,
    stated_moves: usize,
    end: &Position,
    warnings: &mut Vec<ParseError<'a>>,
) -> Option<Box<Notes>> {
    let lengths = [stated_moves, end.moves().len()];
    let (children, numbers, kept) = Default::default();
    let mut walk = Walk { raw, children, lengths, numbers, kept, warnings };
    (0..).zip(&raw.variations).for_each(|(index, (from, _))| walk.children.entry(*from).or_default().push(index));
    for from in Vec::from_iter(walk.children.keys().copied().take_while(|&from| from <= stated_moves)) {
        match position_after(end, from) {
            Some(position) => walk.descend(from, position),
            None => walk.refuse(walk.children[&from][0], "It starts in no position of the game.".into()),
        }
    }

    let mut comments = BTreeMap::<usize, Vec<String>>::new();
    for (at, text) in raw.comments.iter().map(|(at, text)| (*at, clean(text))).filter(|(_, text)| !text.is_empty()) {
        let at = if at <= stated_moves { Some(at.min(lengths[1])) } else { walk.numbers.get(&at).copied() };
        // The positions among setup stones do not exist.
        let earliest = if end.ruleset().start().is_empty() { end.unplayed_moves() } else { 0 };
        at.into_iter().for_each(|at| comments.entry(at.max(earliest)).or_default().push(text.clone()));
    }
    let mut notes = Notes::default();
    (notes.title, notes.event, notes.date) = (label(&raw.title), label(&raw.event), date(&raw.date));
    notes.variations = walk.kept;
    notes.comments = comments.into_iter().map(|(at, texts)| Comment::new(at, texts.join("\n\n"))).collect();
    (notes != Notes::default()).then(|| Box::new(notes))
}

impl Walk<'_, '_> {
    /// Tries all the variations from one position of the main line, depth first. It keeps a stack of its own, in which
    /// `None` stands for taking a move back.
    fn descend(&mut self, from: usize, mut position: Position) {
        let mut stack = Vec::from_iter(self.children[&from].iter().rev().map(|&index| Some((from, index))));
        while let Some(step) = stack.pop() {
            let Some((from, index)) = step else {
                position.take_back();
                continue;
            };
            let (raw, turn) = (self.raw.variations[index].1, position.turn().unwrap_or(Seat::FIRST));
            // Where the game has colours, a file's seats stand for those.
            let as_seat = |colour: Seat| match position.black() {
                Some(black) if black != Seat::FIRST => opponent(colour),
                _ => colour,
            };
            match position.check(raw.seat.map_or(turn, as_seat), raw.row, raw.col) {
                Ok(legal) => {
                    position.play(legal);
                    self.kept.push(VariationMove::new(from, legal.mark().row, legal.mark().col));
                    let (stated, number) = (self.lengths[0] + 1 + index, self.lengths[1] + self.kept.len());
                    self.numbers.insert(stated, number);
                    stack.push(None);
                    stack.extend(self.children.get(&stated).into_iter().flatten().rev().map(|&it| Some((number, it))));
                }
                Err(error) => self.refuse(index, error.to_string()),
            }
        }
    }

    fn refuse(&mut self, index: usize, why: String) {
        let text = self.raw.variations[index].1.text;
        self.warnings.push(Cause::Variation(text.into(), why.trim_end_matches('.').into()).at(text));
    }
}

/// The position after `count` of the moves, with no opening rule or start, so that a variation is simply moves in turn.
fn position_after(end: &Position, count: usize) -> Option<Position> {
    let mut setup = end.ruleset().setup();
    (setup.opening_rule, setup.start, setup.early_draw) = (None, Vec::new(), false);
    let ruleset: Ruleset = setup.ruleset().ok()?;
    let mut moves = end.moves().to_vec();
    if end.ruleset().opening_rule().is_some() {
        moves.iter_mut().zip(Seat::all().take(2).cycle()).for_each(|(mark, colour)| mark.seat = colour);
    }
    let turn = moves.get(count).map(|mark| mark.seat).or(end.turn().filter(|_| end.ruleset().opening_rule().is_none()));
    match if end.ruleset().start().is_empty() { end.unplayed_moves() } else { 0 } {
        0 => Position::replay(ruleset, moves.get(..count)?, &[], turn).ok(),
        stones if count >= stones => Position::replay_from_setup(ruleset, moves.get(..count)?, stones, turn).ok(),
        _ => None,
    }
}

/// A comment with plain line breaks, and no other control character.
fn clean(text: &str) -> String {
    Vec::from_iter(text.trim().lines().map(|line| printable(&line.trim_end().replace('\t', " ")))).join("\n")
}

fn label(text: &str) -> String {
    let line = printable(&Vec::from_iter(text.split_whitespace()).join(" "));
    line.chars().take(MAX_LABEL).collect::<String>().trim_end().into()
}

/// Rewrites `2026.6.22` or `2026.??.??` as `2026-06-22` or `2026`. A date that does not start with a year stays as it is.
fn date(text: &str) -> String {
    let text = label(text);
    let parts = Vec::from_iter(text.split(['-', '.', '/']).filter(|part| !part.chars().all(|c| c == '?')));
    match parts.iter().map(|part| part.parse::<u16>().ok()).collect::<Option<Vec<_>>>() {
        Some(numbers) if numbers.len() <= 3 && numbers.first().is_none_or(|&year| year >= 1000) => {
            Vec::from_iter(numbers.iter().map(|number| format!("{number:02}"))).join("-")
        }
        _ => text,
    }
}
