//! The one value that says which game is played.

use std::fmt;

use crate::board::Coord;
use crate::cell_name::CellName;
use crate::opening::OpeningRule;
use crate::rules::Rules;
use crate::variant::{BoardShape, Definition, PLAIN, Variant};

/// Everything that decides how a game is played: the board, the variant, the opening rule and the starting moves.
///
/// It is always valid. Build one from a [`Setup`](crate::Setup), a [`Preset`](crate::Preset) or [`Rules`], and play by
/// it with a [`Position`](crate::Position). It is serialized as its `Setup`, and displayed as a short description such
/// as "Gravity, 7×6, 4 in a row".
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Ruleset {
    pub(crate) rules: Rules,
    pub(crate) rows: u8,
    pub(crate) variant: Option<Variant>,
    pub(crate) opening_rule: Option<OpeningRule>,
    pub(crate) start: Vec<Coord>,
}

impl From<Rules> for Ruleset {
    fn from(rules: Rules) -> Self {
        Self { rules, rows: rules.size(), variant: None, opening_rule: None, start: Vec::new() }
    }
}

impl Ruleset {
    /// The settings that every game has. Their `size` is the number of columns.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of rows on the board.
    pub fn rows(&self) -> u8 {
        self.rows
    }

    /// The variant, or `None` for plain K in a row.
    pub fn variant(&self) -> Option<Variant> {
        self.variant
    }

    /// The opening rule, or `None` if the players simply move in turn.
    pub fn opening_rule(&self) -> Option<OpeningRule> {
        self.opening_rule
    }

    /// The moves that are already made when a game begins.
    pub fn start(&self) -> &[Coord] {
        &self.start
    }

    /// Whether [`Self::rules`] says all that there is to say: there is no variant, opening rule or starting move.
    pub fn is_plain(&self) -> bool {
        self.variant.is_none() && self.opening_rule.is_none() && self.start.is_empty()
    }

    /// Whether the sides are Black and White, and it matters to the rules which is which.
    pub fn has_colours(&self) -> bool {
        self.opening_rule.is_some() || self.definition().has_colours
    }

    /// The name of `at` as people write it, or `None` if it is outside the board.
    pub fn cell_name(&self, at: Coord) -> Option<CellName> {
        CellName::on_board(at, self.rows, self.rules.size())
    }

    /// The cell that has this name, or `None` if it is outside the board.
    pub fn cell(&self, name: CellName) -> Option<Coord> {
        name.coord_on_board(self.rows, self.rules.size())
    }

    pub(crate) fn definition(&self) -> &'static Definition {
        self.variant.map_or(&PLAIN, Variant::definition)
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rules, is_fixed) = (self.rules, matches!(self.definition().board, BoardShape::Fixed { .. }));
        let exactly = if rules.exact() { "exactly " } else { "" };
        let parts = [
            self.variant.map(|variant| variant.title().to_owned()),
            (!is_fixed).then(|| format!("{}×{}, {exactly}{} in a row", rules.size(), self.rows, rules.k())),
            self.opening_rule.map(|rule| rule.title().to_owned()),
            (rules.players() > Rules::MIN_PLAYERS).then(|| format!("{} players", rules.players())),
            (!self.start.is_empty()).then(|| "from a set position".to_owned()),
        ];
        f.pad(&Vec::from_iter(parts.into_iter().flatten()).join(", "))
    }
}
