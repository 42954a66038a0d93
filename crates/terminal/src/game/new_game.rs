//! The settings of a new game. Each client collects them in its own way.

use oxo_protocol::{Clock, ComputerLevel, Create, First, HasRuleset, LocalSeat, Symbol};
use oxo_rules::{Preset, Rules, Ruleset, Setup, SetupError, Variant};

use crate::grid::{Grid, variant_named};
use crate::text::DAY_MS;

/// The time controls that the menus offer.
pub(crate) const CLOCKS: [Clock; 9] = [
    minutes(1, 0),
    minutes(1, 2),
    minutes(3, 2),
    minutes(5, 3),
    minutes(10, 5),
    minutes(30, 20),
    days(1),
    days(3),
    days(7),
];

const fn days(days: i64) -> Clock {
    Clock::per_move(days * DAY_MS)
}

const fn minutes(minutes: i64, increment_seconds: i64) -> Clock {
    Clock::new(minutes * 60_000, increment_seconds * 1000)
}

/// The choice that is `step` positions after `current`, wrapping around at either end.
pub(crate) fn cycle<T: Clone + PartialEq>(choices: &[T], current: &T, step: i64) -> T {
    let index = choices.iter().position(|choice| choice == current).unwrap_or_default();
    choices[(index as i64 + step).rem_euclid(choices.len() as i64) as usize].clone()
}

/// Who the user plays against.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Mode {
    /// Other people at the same terminal.
    OneScreen,
    Computer,
    Online,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct NewGame {
    pub mode: Mode,
    /// The settings of the ruleset apart from its start. They may conflict while the user edits them.
    pub setup: Setup,
    /// The starting moves as they were typed, such as `h8i9`.
    pub start: String,
    /// How many seats the computer takes. In [`Mode::Computer`] it takes all but one.
    pub bots: i64,
    /// The computer's level.
    pub level: String,
    /// The names and symbols of the people at this terminal. Only the first [`Self::local_seats`] entries are used.
    pub seats: Vec<LocalSeat>,
    /// The only symbols that players may use. If it is empty, any symbol is allowed.
    pub symbols: Vec<String>,
    pub clock: Option<Clock>,
    pub first: First,
    /// Whether an online game appears in public lists.
    pub listed: bool,
    /// Whether the players of an online game may ask for hints, which everyone in the room is then shown.
    pub hints: bool,
}

impl NewGame {
    /// The default settings: 3×3 at one screen, with the middle one of `levels`.
    pub(crate) fn new(levels: &[ComputerLevel]) -> Self {
        Self {
            mode: Mode::OneScreen,
            setup: Preset::Classic.ruleset().setup(),
            start: String::new(),
            bots: 0,
            level: levels.get(levels.len().saturating_sub(1) / 2).map(|it| it.level.clone()).unwrap_or_default(),
            seats: vec![LocalSeat::default(); Rules::MAX_PLAYERS.into()],
            symbols: Vec::new(),
            clock: None,
            first: First::Creator,
            listed: false,
            hints: false,
        }
    }

    /// Replaces every setting of the ruleset.
    pub(crate) fn set_ruleset(&mut self, ruleset: &Ruleset) {
        self.start = ruleset.start().iter().map(|&at| Grid::of_ruleset(ruleset).cell_name(at)).collect();
        self.setup = ruleset.setup();
        self.setup.start.clear();
    }

    /// Validates the settings of the ruleset.
    pub(crate) fn ruleset(&self) -> Result<Ruleset, SetupError> {
        self.setup.ruleset()?.with_start_named(&self.start)
    }

    pub(crate) fn variant(&self) -> Option<Variant> {
        variant_named(self.setup.variant.as_deref())
    }

    pub(crate) fn players(&self) -> i64 {
        self.setup.players.unwrap_or(Rules::MIN_PLAYERS.into())
    }

    /// Whether the players are Black and White, so that they need no symbols.
    pub(crate) fn has_colours(&self) -> bool {
        self.setup.ruleset().is_ok_and(|ruleset| ruleset.has_colours())
    }

    /// The longest line, up to five, with which plain K in a row on this board is unlikely to be drawn.
    pub(crate) fn suggested_k(&self, size: i64) -> i64 {
        let is_contested = |&k: &i64| Rules::new(size, k, self.players()).is_ok_and(|rules| !rules.is_drawish());
        let shortest = Rules::MIN_K.into();
        (shortest..=Rules::gomoku_k(size)).rfind(is_contested).unwrap_or(shortest)
    }

    /// Warns of a likely draw. That is known only for plain K in a row.
    pub(crate) fn warning(&self) -> Option<&'static str> {
        let drawish = self.setup.ruleset().is_ok_and(|it| it.variant().is_none() && it.rules().is_drawish());
        drawish.then_some("With these settings the game is all but certain to be a draw.")
    }

    pub(crate) fn bot_seats(&self) -> usize {
        let wanted = if self.mode == Mode::Computer { self.players() } else { self.bots };
        wanted.min(self.players() - 1).max(0) as usize
    }

    /// How many seats the people at this terminal take.
    pub(crate) fn local_seats(&self) -> usize {
        if self.mode == Mode::Online { 1 } else { self.players() as usize - self.bot_seats() }
    }

    /// The symbol that `seat` gets if its player chooses none.
    pub(crate) fn default_symbol(&self, seat: usize) -> String {
        let chosen = |seat: &LocalSeat| seat.symbol.as_ref()?.parse::<Symbol>().ok();
        let local = &self.seats[..self.local_seats().max(seat + 1)];
        let taken: Vec<_> = local.iter().filter_map(chosen).collect();
        let set = self.symbols.iter().filter_map(|symbol| symbol.parse().ok());
        let mut free = set.chain(Symbol::defaults()).filter(|it: &Symbol| !taken.iter().any(|other| other.same_as(it)));
        let before = local[..seat].iter().filter(|seat| chosen(seat).is_none()).count();
        free.nth(before).map(|symbol| symbol.to_string()).unwrap_or_default()
    }

    pub(crate) fn create_request(&self) -> Result<Create, SetupError> {
        let mut create = Create::default().with_ruleset(&self.ruleset()?);
        if self.mode == Mode::Online {
            create.symbol.clone_from(&self.seats[0].symbol);
            create.listed = Some(self.listed);
            create.hints = Some(self.hints);
        } else {
            create.local = Some(self.seats[..self.local_seats()].to_vec());
        }
        create.opponents = Some(vec![self.level.clone(); self.bot_seats()]);
        create.symbols = Some(self.symbols.clone()).filter(|set| !set.is_empty());
        create.clock = self.clock;
        create.first = Some(self.first);
        Ok(create)
    }
}

/// Trims a typed symbol, and capitalises `x` and `o`, by which people mean the usual marks. `None` if it is empty.
pub(crate) fn normalise_symbol(text: &str) -> Option<String> {
    let text = text.trim();
    (!text.is_empty()).then(|| if matches!(text, "x" | "o") { text.to_uppercase() } else { text.into() })
}
