//! The fields of the form that sets up a new game.

use oxo_protocol::{Clock, ComputerLevel, First, LocalSeat};
use oxo_rules::{BoardShape, OpeningRule, Rules, Ruleset, Variant};
use unicode_segmentation::UnicodeSegmentation;

use crate::game::{CLOCKS, Mode, NewGame, cycle, games, normalise_symbol};
use crate::text;
use crate::tui::widgets::form::FormModel;

/// The form's model. Text is kept as it was typed, and [`Self::game`] combines it with the other settings.
pub(crate) struct NewGameFields {
    game: NewGame,
    levels: Vec<ComputerLevel>,
    /// The name of a lone local player whose name field is empty.
    default_name: String,
    /// The server to use if its field is empty.
    default_server: String,
    server: String,
    names: Vec<String>,
    symbols: Vec<String>,
    symbol_set: String,
    /// Whether the user has set the length of a line. Until then it follows the size.
    is_k_chosen: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    Server,
    Game,
    Size,
    Rows,
    K,
    Players,
    Bots,
    Level,
    Name(usize),
    Symbol(usize),
    Clock,
    First,
    Exact,
    EarlyDraw,
    OpeningRule,
    Start,
    SymbolSet,
    Listed,
    Hints,
}

impl NewGameFields {
    pub(crate) fn new(game: NewGame, levels: Vec<ComputerLevel>, default_name: String, default_server: String) -> Self {
        let blanks = vec![String::new(); Rules::MAX_PLAYERS.into()];
        let (server, symbol_set, is_k_chosen) = Default::default();
        Self {
            game,
            levels,
            default_name,
            default_server,
            server,
            names: blanks.clone(),
            symbols: blanks,
            symbol_set,
            is_k_chosen,
        }
    }

    pub(crate) fn server(&self) -> &str {
        if self.server.trim().is_empty() { &self.default_server } else { &self.server }
    }

    pub(crate) fn game(&self) -> NewGame {
        let seat = |seat| LocalSeat::new(Some(self.name(seat)), normalise_symbol(&self.symbols[seat]));
        let symbols = self.symbol_set.graphemes(true).filter_map(normalise_symbol).filter(|it| it != ",").collect();
        NewGame { seats: (0..self.names.len()).map(seat).collect(), symbols, ..self.game.clone() }
    }

    pub(crate) fn name(&self, seat: usize) -> String {
        match self.names[seat].trim() {
            "" if self.game.local_seats() == 1 => self.default_name.clone(),
            "" => format!("Player {}", seat + 1),
            name => name.into(),
        }
    }

    /// The game of the list that these settings are, if the start and the optional rules that it lacks are left aside.
    fn listed_game(&self) -> Option<Ruleset> {
        let mut setup = self.game.setup.clone();
        setup.early_draw = false;
        let (with_exact, listed) = (setup.ruleset().ok()?, listed_games());
        setup.exact = false;
        [with_exact].into_iter().chain(setup.ruleset()).find(|ruleset| listed.contains(ruleset))
    }

    /// Moves along the list of games. From settings of the user's own, it returns to the first game of their variant.
    fn change_game(&mut self, step: i64) {
        let listed = listed_games();
        let next = match self.listed_game() {
            Some(current) => Some(cycle(&listed, &current, step)),
            None => listed.into_iter().find(|ruleset| ruleset.variant() == self.game.variant()),
        };
        next.inspect(|ruleset| self.game.set_ruleset(ruleset));
        self.is_k_chosen = false;
    }

    /// The opening rules that these settings allow, or have already.
    fn opening_rules(&self) -> impl Iterator<Item = OpeningRule> {
        OpeningRule::ALL.iter().copied().filter(|&rule| {
            let mut setup = self.game.setup.clone();
            setup.opening_rule = Some(rule.name().into());
            self.opening_rule() == Some(rule) || setup.ruleset().is_ok()
        })
    }

    fn opening_rule(&self) -> Option<OpeningRule> {
        OpeningRule::ALL.iter().copied().find(|rule| Some(rule.name()) == self.game.setup.opening_rule.as_deref())
    }

    /// Brings the numbers back into their ranges after a change.
    fn clamp(&mut self) {
        let (setup, sides) = (&mut self.game.setup, Rules::MIN_SIZE.into()..=i64::from(Rules::MAX_SIZE));
        let size = setup.size.unwrap_or_default().clamp(*sides.start(), *sides.end());
        (setup.size, setup.rows) = (Some(size), setup.rows.map(|rows| rows.clamp(*sides.start(), *sides.end())));
        setup.k = setup.k.map(|k| k.clamp(Rules::MIN_K.into(), size));
        setup.players = setup.players.map(|players| players.clamp(Rules::MIN_PLAYERS.into(), size - 1));
        self.game.bots = self.game.bots.clamp(0, self.game.players() - 2);
    }
}

fn listed_games() -> Vec<Ruleset> {
    games().into_iter().map(|game| game.ruleset).collect()
}

impl FormModel for NewGameFields {
    type Field = Setting;

    fn fields(&self) -> Vec<Setting> {
        let (game, is_online) = (&self.game, self.game.mode == Mode::Online);
        let shape = game.variant().map_or(BoardShape::Square, Variant::board);
        let (is_fixed, has_symbols) = (matches!(shape, BoardShape::Fixed { .. }), !game.has_colours());
        let mut fields = vec![Setting::Game];
        fields.extend((!is_fixed).then_some(Setting::Size));
        fields.extend(game.setup.rows.map(|_| Setting::Rows));
        fields.extend((!is_fixed).then_some(Setting::K));
        let is_for_two = game.variant().is_some_and(Variant::is_for_two) || self.opening_rule().is_some();
        fields.extend((!is_for_two).then_some(Setting::Players));
        fields.extend((game.mode != Mode::Computer && game.players() > 2).then_some(Setting::Bots));
        fields.extend((game.bot_seats() > 0).then_some(Setting::Level));
        fields.extend(is_online.then_some(Setting::Server));
        for seat in 0..game.local_seats() {
            fields.push(Setting::Name(seat));
            fields.extend(has_symbols.then_some(Setting::Symbol(seat)));
        }
        fields.extend([Setting::Clock, Setting::First]);
        fields.extend([Setting::Exact, Setting::EarlyDraw].into_iter().filter(|_| !is_fixed));
        fields.extend(self.opening_rules().next().map(|_| Setting::OpeningRule));
        fields.push(Setting::Start);
        fields.extend((is_online && has_symbols).then_some(Setting::SymbolSet));
        fields.extend([Setting::Listed, Setting::Hints].into_iter().filter(|_| is_online));
        fields
    }

    fn describe(&self, field: Setting) -> (String, String) {
        let (game, setup) = (&self.game, &self.game.setup);
        let [size, rows, k] = [setup.size, setup.rows, setup.k].map(Option::unwrap_or_default);
        let custom = || game.variant().map_or("custom".into(), |variant| format!("{}, custom", variant.title()));
        let yes_no = |yes| if yes { "yes" } else { "no" }.to_owned();
        let whose = |seat: usize, what| match game.local_seats() {
            1 => format!("Your {what}"),
            _ => format!("Player {}'s {what}", seat + 1),
        };
        let clock = |clock: Clock| match clock.per_move {
            true => text::time_control(clock),
            false => format!("{} min + {} s", clock.initial_ms / 60_000, clock.increment_ms / 1000),
        };
        let (label, value) = match field {
            Setting::Name(seat) => return (whose(seat, "name"), self.name(seat)),
            Setting::Symbol(seat) => return (whose(seat, "symbol"), self.game().default_symbol(seat)),
            Setting::Server => ("Server", self.default_server.clone()),
            Setting::Game => ("Game", self.listed_game().as_ref().map_or_else(custom, text::ruleset_title)),
            Setting::Size if setup.rows.is_some() => ("Columns", size.to_string()),
            Setting::Size => ("Size", format!("{size}×{size}")),
            Setting::Rows => ("Rows", rows.to_string()),
            Setting::K => ("In a row", k.to_string()),
            Setting::Players => ("Players", game.players().to_string()),
            Setting::Bots => ("Of them computers", game.bots.to_string()),
            Setting::Level => ("Level", text::level_label(&self.levels, &game.level)),
            Setting::Clock => ("Clock", game.clock.map_or("none".into(), clock)),
            Setting::First if game.first == First::Random => ("Who starts", "drawn by lot".into()),
            Setting::First if game.first == First::Creator => ("Who starts", self.name(0)),
            Setting::First => ("Who starts", "the second player".into()),
            Setting::Exact => ("Long lines count", yes_no(!setup.exact)),
            Setting::EarlyDraw => ("Draw when blocked", yes_no(setup.early_draw)),
            Setting::OpeningRule => ("Opening rule", self.opening_rule().map_or("none", OpeningRule::title).into()),
            Setting::Start => ("Start from", "an empty board".into()),
            Setting::SymbolSet => ("Allowed symbols", "any".into()),
            Setting::Listed => ("Listed in public", yes_no(game.listed)),
            Setting::Hints => ("Hints", if game.hints { "yes, shown to everyone" } else { "no" }.into()),
        };
        (label.into(), value)
    }

    fn text(&mut self, field: Setting) -> Option<&mut String> {
        match field {
            Setting::Server => Some(&mut self.server),
            Setting::Name(seat) => Some(&mut self.names[seat]),
            Setting::Symbol(seat) => Some(&mut self.symbols[seat]),
            Setting::SymbolSet => Some(&mut self.symbol_set),
            Setting::Start => Some(&mut self.game.start),
            _ => None,
        }
    }

    fn change(&mut self, field: Setting, step: i64) {
        let rules = Vec::from_iter([None].into_iter().chain(self.opening_rules().map(Some)));
        let (rule, game) = (self.opening_rule(), &mut self.game);
        let stepped = |number: Option<i64>| number.map(|number| number + step);
        match field {
            Setting::Game => self.change_game(step),
            Setting::Size => game.setup.size = stepped(game.setup.size),
            Setting::Rows => game.setup.rows = stepped(game.setup.rows),
            Setting::K => (game.setup.k, self.is_k_chosen) = (stepped(game.setup.k), true),
            Setting::Players => game.setup.players = stepped(Some(game.players())),
            Setting::Bots => game.bots += step,
            Setting::Level => {
                game.level = cycle(&Vec::from_iter(self.levels.iter().map(|it| it.level.clone())), &game.level, step)
            }
            Setting::Clock => {
                let timed = CLOCKS.map(Some);
                game.clock = cycle(&[&[None], &timed[..]].concat(), &game.clock, step);
            }
            Setting::First => game.first = cycle(&[First::Creator, First::Opponent, First::Random], &game.first, step),
            Setting::Exact => game.setup.exact ^= true,
            Setting::EarlyDraw => game.setup.early_draw ^= true,
            Setting::OpeningRule => game.setup.opening_rule = cycle(&rules, &rule, step).map(|it| it.name().into()),
            Setting::Listed => game.listed ^= true,
            Setting::Hints => game.hints ^= true,
            Setting::Server | Setting::Name(_) | Setting::Symbol(_) | Setting::SymbolSet | Setting::Start => {}
        }
        self.clamp();
        if matches!(field, Setting::Size) && !self.is_k_chosen && self.game.variant().is_none() {
            self.game.setup.k = self.game.setup.size.map(|size| self.game.suggested_k(size));
        }
    }

    fn warning(&self) -> Option<String> {
        self.game.ruleset().err().map(|conflict| conflict.to_string()).or(self.game.warning().map(String::from))
    }

    fn note(&self, field: Setting) -> Option<String> {
        let opening = self.opening_rule().map(|rule| format!("{}: {}", rule.title(), rule.summary()));
        match field {
            Setting::Game => self.game.variant().map(|variant| variant.summary().into()).or(opening),
            Setting::OpeningRule => opening,
            Setting::Start => Some("Moves that are already made, in turn, as in b2a1. They cannot be undone.".into()),
            _ => None,
        }
    }
}
