//! The settings of a new game. Each client collects them in its own way.

use oxo_protocol::{Clock, Create, First, LocalSeat, Symbol};
use oxo_rules::{Preset, Rules, RulesError};

use crate::text;

/// The time controls that the menus offer.
pub(crate) const CLOCKS: [Clock; 6] =
    [minutes(1, 0), minutes(1, 2), minutes(3, 2), minutes(5, 3), minutes(10, 5), minutes(30, 20)];

const fn minutes(minutes: i64, increment_seconds: i64) -> Clock {
    Clock::new(minutes * 60_000, increment_seconds * 1000)
}

/// The size, K and number of players, in the type that requests take.
pub(crate) fn board_of(rules: Rules) -> (i64, i64, i64) {
    (rules.size().into(), rules.k().into(), rules.players().into())
}

/// The title of the preset that has these rules, or else a description of them.
pub(crate) fn rules_title(rules: Rules) -> String {
    let board = text::board(rules.size(), rules.k(), rules.exact());
    match (Preset::of(rules), rules.players()) {
        (Some(preset), _) => preset_title(preset).into(),
        (None, 2) => board,
        (None, players) => format!("{board}, {players} players"),
    }
}

pub(crate) fn preset_title(preset: Preset) -> &'static str {
    match preset {
        Preset::Classic => "3×3 classic",
        Preset::Four => "6×6, four in a row",
        Preset::Five => "15×15, five in a row",
        Preset::Party => "12×12 party, three players",
        other => other.name(),
    }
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
    pub size: i64,
    /// How many marks in a row win.
    pub k: i64,
    pub players: i64,
    /// How many seats the computer takes. In [`Mode::Computer`] it takes all but one.
    pub bots: i64,
    /// The computer's level.
    pub level: String,
    /// The names and symbols of the people at this terminal. Only the first [`Self::local_seats`] entries are used.
    pub seats: Vec<LocalSeat>,
    /// The only symbols that players may use. If it is empty, any symbol is allowed.
    pub symbols: Vec<String>,
    pub clock: Option<Clock>,
    /// Whether a line must have exactly K marks, so that a longer one does not win.
    pub exact: bool,
    /// Whether the game is drawn as soon as nobody can complete a line.
    pub early_draw: bool,
    pub first: First,
    /// Whether an online game appears in public lists.
    pub listed: bool,
    /// Whether the players of an online game may ask for hints, which everyone in the room is then shown.
    pub hints: bool,
}

impl NewGame {
    /// The default settings: 3×3 at one screen, with the middle one of `levels`.
    pub(crate) fn new(levels: &[String]) -> Self {
        let (size, k, players) = board_of(Preset::Classic.rules());
        Self {
            mode: Mode::OneScreen,
            size,
            k,
            players,
            bots: 0,
            level: levels.get(levels.len() / 2).cloned().unwrap_or_default(),
            seats: vec![LocalSeat::default(); Rules::MAX_PLAYERS.into()],
            symbols: Vec::new(),
            clock: None,
            exact: false,
            early_draw: false,
            first: First::Creator,
            listed: false,
            hints: false,
        }
    }

    pub(crate) fn rules(&self) -> Result<Rules, RulesError> {
        Rules::new(self.size, self.k, self.players)
    }

    /// The longest line, up to five, with which a game on this board is unlikely to be drawn.
    pub(crate) fn suggested_k(&self) -> i64 {
        let is_contested = |&k: &i64| Rules::new(self.size, k, self.players).is_ok_and(|rules| !rules.is_drawish());
        let shortest = Rules::MIN_K.into();
        (shortest..=Rules::gomoku_k(self.size)).rfind(is_contested).unwrap_or(shortest)
    }

    pub(crate) fn warning(&self) -> Option<&'static str> {
        let drawish = self.rules().is_ok_and(Rules::is_drawish);
        drawish.then_some("With these settings the game is all but certain to be a draw.")
    }

    pub(crate) fn bot_seats(&self) -> usize {
        let wanted = if self.mode == Mode::Computer { self.players } else { self.bots };
        wanted.min(self.players - 1).max(0) as usize
    }

    /// How many seats the people at this terminal take.
    pub(crate) fn local_seats(&self) -> usize {
        if self.mode == Mode::Online { 1 } else { self.players as usize - self.bot_seats() }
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

    pub(crate) fn create_request(&self) -> Create {
        let mut create = Create::default();
        create.size = Some(self.size);
        create.k = Some(self.k);
        create.players = Some(self.players);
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
        create.exact = Some(self.exact);
        create.early_draw = Some(self.early_draw);
        create
    }
}

/// Trims a typed symbol, and capitalises `x` and `o`, by which people mean the usual marks. `None` if it is empty.
pub(crate) fn normalise_symbol(text: &str) -> Option<String> {
    let text = text.trim();
    (!text.is_empty()).then(|| if matches!(text, "x" | "o") { text.to_uppercase() } else { text.into() })
}
