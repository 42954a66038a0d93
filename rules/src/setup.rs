//! A ruleset as a user or a program asks for it, with its defaults and the checks for settings that conflict.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::action::{Action, ActionError};
use crate::board::Coord;
use crate::cell_name::CellName;
use crate::opening::OpeningRule;
use crate::position::Position;
use crate::rules::{Rules, RulesError, within};
use crate::ruleset::Ruleset;
use crate::seat::Seat;
use crate::variant::{BoardShape, Definition, PLAIN, Variant};

/// The settings of a [`Ruleset`] before they are validated. They may be untrusted input, and each has a default.
///
/// Stored rulesets have this form in JSON. An unknown field is an error, because ignoring it would change the game.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// The number of columns, and of rows on a square board. The default is the variant's, or else 3.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<i64>,
    /// The number of marks in a row that wins. The default is the variant's, or else `size`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<i64>,
    /// The number of seats. The default is 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<i64>,
    /// Whether a line longer than `k` does not count.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exact: bool,
    /// Whether the game is drawn as soon as nobody can complete a line.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub early_draw: bool,
    /// The name of a [`Variant`], in any case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// The number of rows, in a variant whose board need not be square.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<i64>,
    /// The name of an [`OpeningRule`], in any case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening_rule: Option<String>,
    /// The moves that are already made, in turn, each as `[row, col]`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub start: Vec<[i64; 2]>,
}

/// The error for settings that are out of range or do not go together. It is displayed as a sentence that names them.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

impl From<RulesError> for SetupError {
    fn from(error: RulesError) -> Self {
        Self(error.to_string())
    }
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), SetupError> {
    if holds { Ok(()) } else { Err(SetupError(message())) }
}

/// Finds the item of `all` that has this name. `what` is the name of the setting.
fn find<T: Copy>(what: &str, asked: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, SetupError> {
    all.iter().copied().find(|&item| name(item).eq_ignore_ascii_case(asked.trim())).ok_or_else(|| {
        let names = Vec::from_iter(all.iter().copied().map(name)).join(", ");
        SetupError(format!("There is no {what} {:?}. The choices are: {names}.", format!("{asked:.40}")))
    })
}

impl Setup {
    /// Validates the settings, and fills in the defaults.
    pub fn ruleset(&self) -> Result<Ruleset, SetupError> {
        let (variant, opening_rule) = self.names()?;
        let definition = variant.map_or(&PLAIN, Variant::definition);
        let players = self.players.unwrap_or(Rules::MIN_PLAYERS.into());
        let for_two = definition.is_for_two.then_some(definition.title).or(opening_rule.map(OpeningRule::title));
        if let Some(title) = for_two {
            require(players == 2, || format!("{title} is for two players, not {players}."))?;
        }
        let (rules, rows) = self.board(definition, players)?;
        if let Some(rule) = opening_rule {
            require(rules.k() >= rule.min_k(), || {
                let (title, least, k) = (rule.title(), rule.min_k(), rules.k());
                match definition.board {
                    BoardShape::Fixed { .. } => format!("{title} does not go with {}.", definition.title),
                    _ => format!("{title} needs k to be at least {least}, and here it is {k}."),
                }
            })?;
        }
        Ruleset { rules, rows, variant, opening_rule, start: Vec::new() }.with_unchecked_start(&self.start)
    }

    /// The variant and the opening rule that are named.
    fn names(&self) -> Result<(Option<Variant>, Option<OpeningRule>), SetupError> {
        let variant = |asked| find("variant", asked, Variant::ALL, Variant::name);
        let opening_rule = |asked| find("opening rule", asked, OpeningRule::ALL, OpeningRule::name);
        Ok((
            self.variant.as_deref().map(variant).transpose()?,
            self.opening_rule.as_deref().map(opening_rule).transpose()?,
        ))
    }

    /// The basic rules, and the number of rows.
    fn board(&self, definition: &Definition, players: i64) -> Result<(Rules, u8), SetupError> {
        let title = definition.title;
        let (size, k, rows) = match definition.board {
            BoardShape::Square => {
                let size = self.size.unwrap_or(Rules::MIN_SIZE.into());
                require(self.rows.is_none_or(|rows| rows == size), || {
                    format!("{title} is played on a square board, so rows must equal the size or be left out.")
                })?;
                (size, self.k.unwrap_or(size), size)
            }
            BoardShape::Rectangle { size, rows, k } => {
                let size = self.size.unwrap_or(size.into());
                (size, self.k.unwrap_or(size.min(k.into())), self.rows.unwrap_or(rows.into()))
            }
            BoardShape::Fixed { size, k } => {
                let (size, k) = (i64::from(size), i64::from(k));
                let asked = [self.size.unwrap_or(size), self.rows.or(self.size).unwrap_or(size)];
                require(asked == [size; 2], || {
                    format!("{title} is played on {size}×{size}, not on {}×{}.", asked[0], asked[1])
                })?;
                require(self.k.is_none_or(|asked| asked == k), || format!("In {title}, k is always {k}."))?;
                require(!self.exact, || format!("{title} has its own rule for lines, so it cannot be exact."))?;
                require(!self.early_draw, || format!("{title} has its own rule for draws, so it has no early draw."))?;
                (size, k, size)
            }
        };
        let rules = Rules::new(size, k, players).map_err(|error| match error {
            RulesError::K(size) if rows != i64::from(size) => {
                SetupError(format!("With {size} columns, k must be from {} to {size}.", Rules::MIN_K))
            }
            RulesError::Players(size) if rows != i64::from(size) => {
                SetupError(format!("With {size} columns, players must be from {} to {}.", Rules::MIN_PLAYERS, size - 1))
            }
            error => error.into(),
        })?;
        let bad_rows = || SetupError(format!("The rows must be from {} to {}.", Rules::MIN_SIZE, Rules::MAX_SIZE));
        let rows = within(rows, Rules::MIN_SIZE..=Rules::MAX_SIZE).ok_or_else(bad_rows)?;
        Ok((rules.with_exact(self.exact).with_early_draw(self.early_draw), rows))
    }
}

impl Ruleset {
    /// The settings that give this ruleset. They state the board in full, and leave out what else is at its default.
    pub fn setup(&self) -> Setup {
        let (rules, has_rows) = (self.rules, matches!(self.definition().board, BoardShape::Rectangle { .. }));
        Setup {
            size: Some(rules.size().into()),
            k: Some(rules.k().into()),
            players: (rules.players() != Rules::MIN_PLAYERS).then_some(rules.players().into()),
            exact: rules.exact(),
            early_draw: rules.early_draw(),
            variant: self.variant.map(|variant| variant.name().into()),
            rows: has_rows.then_some(self.rows.into()),
            opening_rule: self.opening_rule.map(|rule| rule.name().into()),
            start: self.start.iter().map(|at| [at.row.into(), at.col.into()]).collect(),
        }
    }

    /// Sets the moves that are already made. Fails if one is illegal, or if the game is over after them.
    pub fn with_start(self, start: &[Coord]) -> Result<Self, SetupError> {
        self.with_unchecked_start(&Vec::from_iter(start.iter().map(|at| [at.row.into(), at.col.into()])))
    }

    /// Like [`Self::with_start`], for cells as people write them: run together as in `h8i9c2`, or with spaces or commas
    /// between them.
    pub fn with_start_named(self, text: &str) -> Result<Self, SetupError> {
        let text = text.replace(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';'), " ");
        let mut cuts = Vec::from_iter(text.match_indices(char::is_alphabetic).map(|(index, _)| index));
        cuts.insert(0, 0);
        cuts.push(text.len());
        let names = cuts.windows(2).map(|cut| text[cut[0]..cut[1]].trim()).filter(|name| !name.is_empty());
        let cell = |name: &str| {
            let unreadable = |error| SetupError(format!("The start has {:?}. {error}", format!("{name:.40}")));
            let name: CellName = name.parse().map_err(unreadable)?;
            let (columns, rows) = (self.rules.size(), self.rows);
            self.cell(name).ok_or_else(|| SetupError(format!("The start has {name}, which is off {columns}×{rows}.")))
        };
        let start = names.map(cell).collect::<Result<Vec<_>, _>>()?;
        self.with_start(&start)
    }

    fn with_unchecked_start(mut self, start: &[[i64; 2]]) -> Result<Self, SetupError> {
        self.start.clear();
        if start.is_empty() {
            return Ok(self);
        }
        let mut position = Position::new(self.clone(), Seat::FIRST);
        for (number, &[row, col]) in (1..).zip(start) {
            if let Some(choice) = position.choice_in_start() {
                let too_long = |_| format!("The start has more than the {} moves of the opening rule.", number - 1);
                position.apply(Action::Choose(choice)).map_err(too_long).map_err(SetupError)?;
            }
            let illegal = |error: ActionError| {
                let name = position.board().coord(row, col).and_then(|at| self.cell_name(at));
                let name = name.map(|name| format!("{name} or ")).unwrap_or_default();
                SetupError(format!("Move {number} of the start, {name}[{row}, {col}], is illegal. {error}"))
            };
            let seat = position.turn().unwrap_or(Seat::FIRST);
            let legal = position.check(seat, row, col).map_err(illegal)?;
            require(legal.outcome().is_none(), || {
                format!("The game is already over after move {number} of the start.")
            })?;
            position.play(legal);
            self.start.push(legal.mark().at());
        }
        Ok(self)
    }
}

impl Serialize for Ruleset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.setup().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ruleset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let setup = Setup::deserialize(deserializer)?;
        // These are serde's own words, by which a caller can tell the data of a later release from damaged data.
        setup.names().map_err(|error| serde::de::Error::custom(format!("unknown variant: {error}")))?;
        setup.ruleset().map_err(serde::de::Error::custom)
    }
}
