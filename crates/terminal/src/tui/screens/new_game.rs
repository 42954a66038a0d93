//! The fields of the form that sets up a new game.

use oxo_protocol::{Clock, First, LocalSeat};
use oxo_rules::{Preset, Rules};
use unicode_segmentation::UnicodeSegmentation;

use crate::game::{CLOCKS, Mode, NewGame, board_of, cycle, normalise_symbol, preset_title};
use crate::tui::widgets::form::FormModel;

/// The form's model. Text is kept as it was typed, and [`Self::game`] combines it with the other settings.
pub(crate) struct NewGameFields {
    game: NewGame,
    levels: Vec<String>,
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
    Preset,
    Size,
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
    SymbolSet,
    Listed,
    Hints,
}

impl NewGameFields {
    pub(crate) fn new(game: NewGame, levels: Vec<String>, default_name: String, default_server: String) -> Self {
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

    fn preset(&self) -> Option<Preset> {
        Preset::of(self.game.rules().ok()?)
    }
}

impl FormModel for NewGameFields {
    type Field = Setting;

    fn fields(&self) -> Vec<Setting> {
        let (game, is_online) = (&self.game, self.game.mode == Mode::Online);
        let mut fields = vec![Setting::Preset, Setting::Size, Setting::K, Setting::Players];
        fields.extend((game.mode != Mode::Computer && game.players > 2).then_some(Setting::Bots));
        fields.extend((game.bot_seats() > 0).then_some(Setting::Level));
        fields.extend(is_online.then_some(Setting::Server));
        fields.extend((0..game.local_seats()).flat_map(|seat| [Setting::Name(seat), Setting::Symbol(seat)]));
        fields.extend([Setting::Clock, Setting::First, Setting::Exact, Setting::EarlyDraw]);
        fields.extend([Setting::SymbolSet, Setting::Listed, Setting::Hints].into_iter().filter(|_| is_online));
        fields
    }

    fn describe(&self, field: Setting) -> (String, String) {
        let game = &self.game;
        let yes_no = |yes| if yes { "yes" } else { "no" }.to_owned();
        let whose = |seat: usize, what| match game.local_seats() {
            1 => format!("Your {what}"),
            _ => format!("Player {}'s {what}", seat + 1),
        };
        let clock = |clock: Clock| format!("{} min + {} s", clock.initial_ms / 60_000, clock.increment_ms / 1000);
        let (label, value) = match field {
            Setting::Name(seat) => return (whose(seat, "name"), self.name(seat)),
            Setting::Symbol(seat) => return (whose(seat, "symbol"), self.game().default_symbol(seat)),
            Setting::Server => ("Server", self.default_server.clone()),
            Setting::Preset => ("Board", self.preset().map_or("custom", preset_title).into()),
            Setting::Size => ("Size", format!("{0}×{0}", game.size)),
            Setting::K => ("In a row", game.k.to_string()),
            Setting::Players => ("Players", game.players.to_string()),
            Setting::Bots => ("Of them computers", game.bots.to_string()),
            Setting::Level => ("Level", game.level.clone()),
            Setting::Clock => ("Clock", game.clock.map_or("none".into(), clock)),
            Setting::First if game.first == First::Random => ("Who starts", "drawn by lot".into()),
            Setting::First if game.first == First::Creator => ("Who starts", self.name(0)),
            Setting::First => ("Who starts", "the second player".into()),
            Setting::Exact => ("Longer lines win", yes_no(!game.exact)),
            Setting::EarlyDraw => ("Draw when blocked", yes_no(game.early_draw)),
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
            _ => None,
        }
    }

    fn change(&mut self, field: Setting, step: i64) {
        let (preset, game) = (self.preset(), &mut self.game);
        match field {
            Setting::Preset => {
                (game.size, game.k, game.players) =
                    board_of(preset.map_or(Preset::Classic, |it| cycle(Preset::ALL, &it, step)).rules());
                self.is_k_chosen = false;
            }
            Setting::Size => game.size += step,
            Setting::K => (game.k, self.is_k_chosen) = (game.k + step, true),
            Setting::Players => game.players += step,
            Setting::Bots => game.bots += step,
            Setting::Level => game.level = cycle(&self.levels, &game.level, step),
            Setting::Clock => {
                let timed = CLOCKS.map(Some);
                game.clock = cycle(&[&[None], &timed[..]].concat(), &game.clock, step);
            }
            Setting::First => game.first = cycle(&[First::Creator, First::Opponent, First::Random], &game.first, step),
            Setting::Exact => game.exact ^= true,
            Setting::EarlyDraw => game.early_draw ^= true,
            Setting::Listed => game.listed ^= true,
            Setting::Hints => game.hints ^= true,
            Setting::Server | Setting::Name(_) | Setting::Symbol(_) | Setting::SymbolSet => {}
        }
        game.size = game.size.clamp(Rules::MIN_SIZE.into(), Rules::MAX_SIZE.into());
        game.k = game.k.clamp(Rules::MIN_K.into(), game.size);
        game.players = game.players.clamp(Rules::MIN_PLAYERS.into(), game.size - 1);
        game.bots = game.bots.clamp(0, game.players - 2);
        if matches!(field, Setting::Size) && !self.is_k_chosen {
            game.k = game.suggested_k();
        }
    }

    fn warning(&self) -> Option<&str> {
        self.game.warning()
    }
}
