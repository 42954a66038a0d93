//! The flags that say which game is played, for the subcommands that set up two-player games.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use oxo_rules::{BoardShape, OpeningRule, Preset, Rules, Ruleset, Setup, Variant};

use crate::error::{UsageError, usage_error};

/// The side of the board for programs to play on, if no flag names one.
pub(crate) const USUAL_SIZE: i64 = 15;

#[derive(clap::Args, Default, PartialEq)]
pub(crate) struct BoardFlags {
    /// A standard game, in place of the flags for its board and its rules
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of(Preset::all().filter(|it| it.rules().players() == Rules::MIN_PLAYERS), Preset::name))]
    #[arg(conflicts_with_all = ["variant", "size", "rows", "k", "exact", "opening_rule"])]
    game: Option<Preset>,
    /// Other rules than plain K in a row
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of(Variant::ALL.iter().copied(), Variant::name))]
    variant: Option<Variant>,
    /// The side of the board, or its columns [default: the variant's; else 15, or for `play` 3 if that will do]
    #[arg(long, value_name = "N")]
    size: Option<i64>,
    /// The rows, where the variant's board need not be square
    #[arg(long, value_name = "N")]
    rows: Option<i64>,
    /// How many in a row win [default: the variant's; else 5, or the size on a smaller board]
    #[arg(long)]
    k: Option<i64>,
    /// A longer line does not win
    #[arg(long)]
    exact: bool,
    /// A rule for the first moves, which evens out the advantage of starting
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of(OpeningRule::ALL.iter().copied(), OpeningRule::name))]
    opening_rule: Option<OpeningRule>,
    /// Moves that are already made, in turn, as in h8i9c2. Rows count from 1 at the bottom
    #[arg(long, value_name = "CELLS")]
    start: Option<String>,
}

impl BoardFlags {
    /// Whether any of these flags is on the command line.
    pub(crate) fn is_given(&self) -> bool {
        *self != Self::default()
    }

    /// Whether the flags ask for what 3×3 has no room for: an opening rule, or a start with a cell beyond c3.
    pub(crate) fn outgrow_smallest_board(&self) -> bool {
        let is_beyond = |letter: char| letter.is_alphanumeric() && !"abcABC123".contains(letter);
        self.opening_rule.is_some() || self.start.as_ref().is_some_and(|start| start.contains(is_beyond))
    }

    /// Checks the flags. `default_size` applies unless they name a size, a game, or a variant with a board of its own.
    pub(crate) fn ruleset(&self, default_size: i64) -> Result<Ruleset, UsageError> {
        let ruleset = match self.game {
            Some(preset) => preset.ruleset(),
            None => self.setup(default_size).ruleset().map_err(usage_error)?,
        };
        ruleset.with_start_named(self.start.as_deref().unwrap_or_default()).map_err(usage_error)
    }

    fn setup(&self, default_size: i64) -> Setup {
        let mut setup = Setup::default();
        (setup.size, setup.rows, setup.k, setup.exact) = (self.size, self.rows, self.k, self.exact);
        setup.variant = self.variant.map(|variant| variant.name().into());
        setup.opening_rule = self.opening_rule.map(|rule| rule.name().into());
        if self.variant.is_none_or(|variant| variant.board() == BoardShape::Square) {
            let size = *setup.size.get_or_insert(default_size);
            setup.k.get_or_insert(Rules::gomoku_k(size));
        }
        setup
    }
}

/// A parser that takes the name of one of `items`, and lists them all in the help and in its error.
fn one_of<T: Copy + Send + Sync + 'static>(
    items: impl Iterator<Item = T>,
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let items = Vec::from_iter(items);
    PossibleValuesParser::new(items.iter().copied().map(name)).map(move |text| {
        let found = items.iter().copied().find(|&item| name(item).eq_ignore_ascii_case(&text));
        found.expect("clap has checked the name")
    })
}
