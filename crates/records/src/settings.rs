//! The game settings that a file or the user gives, before they are validated.

use oxo_rules::{Choice, OpeningRule, Ruleset, Seat, Setup, Variant};

/// The settings that the user supplies for a file that does not state them. What the file states takes precedence.
#[derive(Default, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Assumed {
    /// The number of columns on the board, and of rows on a square one.
    pub size: Option<u8>,
    /// The number of marks in a row that wins.
    pub k: Option<u8>,
    /// The variant, for a list of moves or a Piskvork file.
    pub variant: Option<Variant>,
    /// Whether a list of moves is in the format `pos`, whose rows count from the bottom.
    pub is_pos: bool,
    /// Whether SGF is read as Gomoku whatever its game type. Some Gomoku programs write that of Go.
    pub as_gomoku: bool,
}

impl Assumed {
    /// A setting that is `None` gets the format's default.
    pub fn new(size: Option<u8>, k: Option<u8>) -> Self {
        Self { size, k, ..Self::default() }
    }
}

/// The settings that a parser looks for.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) enum Vocabulary {
    /// Only those of plain K in a row. What a file says about a variant is then a remark like any other.
    Plain,
    #[default]
    Full,
}

/// The settings that a file states. Each value comes with its span, for error messages.
#[derive(Clone, Default)]
pub(crate) struct Settings<'a> {
    pub(crate) vocabulary: Vocabulary,
    /// Whether the file has a marker of oxo's own, such as `oxo2`, and so must be read by its settings or not at all.
    pub(crate) is_marked: bool,
    pub(crate) size: Option<(Size, &'a str)>,
    /// The number of rows, where it is stated apart from the size.
    pub(crate) rows: Option<i64>,
    pub(crate) k: Option<(i64, &'a str)>,
    pub(crate) players: Option<(i64, &'a str)>,
    /// The seat that places the first mark.
    pub(crate) first: Option<(Seat, &'a str)>,
    pub(crate) exact: bool,
    pub(crate) early_draw: bool,
    pub(crate) variant: Option<(Variant, &'a str)>,
    pub(crate) opening_rule: Option<(OpeningRule, &'a str)>,
    /// The choices that were made under the opening rule, oldest first.
    pub(crate) chosen: Vec<(Choice, &'a str)>,
    pub(crate) start: Option<(Start, &'a str)>,
}

/// A board's size. It has `rows` if it was stated with both sides, as in `7x6`.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub(crate) columns: i64,
    pub(crate) rows: Option<i64>,
}

/// The two ways in which a file states the starting position.
#[derive(Clone)]
pub(crate) enum Start {
    /// It is this many of the game's first moves.
    FirstMoves(usize),
    Cells(Vec<[i64; 2]>),
}

impl<'a> Settings<'a> {
    pub(crate) fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, ..Self::default() }
    }

    /// Sets the variant that a format's own convention names, unless only plain settings are looked for.
    pub(crate) fn name_variant(&mut self, variant: Variant, span: &'a str) {
        self.variant = Some((variant, span)).filter(|_| self.vocabulary == Vocabulary::Full);
    }

    pub(crate) fn variant(&self) -> Option<Variant> {
        self.variant.map(|(variant, _)| variant)
    }

    /// The opening rule to replay by. Gomoku programs name one without the choices that were made under it, and such a
    /// game can only be replayed as stones in turn.
    pub(crate) fn opening_rule(&self) -> Option<OpeningRule> {
        self.opening_rule.filter(|_| !self.may_be_plain() || !self.chosen.is_empty()).map(|(rule, _)| rule)
    }

    /// Whether the file has a marker, or names a variant or an opening rule to replay by.
    pub(crate) fn go_beyond_plain(&self) -> bool {
        self.is_marked || self.variant.is_some() || self.opening_rule().is_some()
    }

    /// Whether the file may be from a gomoku program, whose games are also valid as plain K in a row.
    pub(crate) fn may_be_plain(&self) -> bool {
        !self.is_marked && is_gomoku(self.variant())
    }

    /// Whether it matters to the rules which side is Black.
    pub(crate) fn have_colours(&self) -> bool {
        let mut setup = Setup::default();
        setup.variant = self.variant().map(|variant| variant.name().into());
        self.opening_rule().is_some() || setup.ruleset().as_ref().is_ok_and(Ruleset::has_colours)
    }

    pub(crate) fn first_to_move(&self) -> Seat {
        self.first.map_or(Seat::FIRST, |(seat, _)| seat)
    }
}

/// Whether gomoku programs know the game. Even one that ignores Renju's limits shows the right stones and winner.
pub(crate) fn is_gomoku(variant: Option<Variant>) -> bool {
    matches!(variant, None | Some(Variant::Renju))
}

/// The variant with this name or title, in any case.
pub(crate) fn variant_named(word: &str) -> Option<Variant> {
    Variant::ALL.iter().copied().find(|it| is_one_of(word, [it.name(), it.title()]))
}

/// The opening rule with this name or title, in any case.
pub(crate) fn opening_rule_named(word: &str) -> Option<OpeningRule> {
    OpeningRule::ALL.iter().copied().find(|it| is_one_of(word, [it.name(), it.title()]))
}

/// The choice with this name, in any case.
pub(crate) fn choice_named(word: &str) -> Option<Choice> {
    serde_json::from_value(word.trim().to_lowercase().into()).ok()
}

fn is_one_of(word: &str, names: [&str; 2]) -> bool {
    names.map(str::to_lowercase).contains(&word.trim().to_lowercase())
}
