//! The first events of a room that the server creates itself, for a quick match or a tournament game.

use oxo_protocol::{PlayerId, Symbol, TournamentId};
use oxo_rules::{Action, Coord, Position, Preset, Ruleset, Seat};

use super::event::Settings;
use super::{Event, PlayerKind, Rejection, SeatHolder, TimeControl, stored_ruleset};

/// The ruleset, the clock and the rated flag of a game, validated as a combination.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) struct GameTerms {
    pub ruleset: Ruleset,
    pub clock: Option<TimeControl>,
    pub rated: bool,
}

/// A game whose players are all known in advance, in seat order. Seat 0 moves first.
pub(crate) struct ArrangedGame<'a> {
    pub terms: &'a GameTerms,
    pub players: &'a [(PlayerId, PlayerKind)],
    pub listed: bool,
    pub tournament: Option<TournamentId>,
    /// Moves that the server plays for the seats in turn before they take over.
    pub opening: &'a [Coord],
    /// The seats whose bots the tournament's organiser runs.
    pub hosted: &'a [Seat],
}

impl GameTerms {
    pub(crate) fn new(ruleset: Ruleset, clock: Option<TimeControl>, rated: bool) -> Result<Self, Rejection> {
        if rated && !ruleset.start().is_empty() {
            Err(Rejection::BadSettings("A game from a starting position cannot be rated.".into()))
        } else if rated && Preset::of_ruleset(&ruleset).is_none() {
            let presets = Vec::from_iter(Preset::all().map(|preset| preset.ruleset().to_string())).join("; ");
            Err(Rejection::BadSettings(format!("A rated game must be one of these: {presets}. This is {ruleset}.")))
        } else if rated && clock.is_none() {
            Err(Rejection::BadSettings("A rated game needs a clock.".into()))
        } else {
            Ok(Self { ruleset, clock, rated })
        }
    }

    /// The settings of an unlisted room on these terms, with every other option at its default.
    pub(super) fn settings(&self) -> Settings {
        let rules = self.ruleset.rules();
        Settings {
            size: rules.size(),
            k: rules.k(),
            players: rules.players(),
            exact: rules.exact(),
            early_draw: rules.early_draw(),
            whole_ruleset: stored_ruleset::beyond(rules, &self.ruleset),
            first: Seat::FIRST,
            listed: false,
            clock: self.clock,
            symbols: Vec::new(),
            rated: self.rated,
            challenged: None,
            tournament: None,
            opening_moves: 0,
            hints: None,
            hosted: Vec::new(),
        }
    }
}

impl ArrangedGame<'_> {
    pub(crate) fn events(&self) -> Vec<Event> {
        let Self { terms, players, listed, tournament, opening, hosted } = *self;
        let rated = terms.rated && players.windows(2).all(|pair| pair[0].1 == pair[1].1);
        // No invitation has allowed hints.
        let (opening_moves, hints, hosted) = (opening.len(), Some(false), hosted.to_vec());
        let settings = Settings { rated, listed, tournament, opening_moves, hints, hosted, ..terms.settings() };
        let seat_holders =
            players.iter().zip(Symbol::defaults()).map(|(&(player, kind), symbol)| SeatHolder { player, symbol, kind });
        let joined = Seat::all().zip(seat_holders).map(|(seat, holder)| Event::Joined { seat, holder });
        let mut position = Position::new(terms.ruleset.clone(), Seat::FIRST);
        opening.iter().for_each(|&at| position.apply(Action::Place(at)).expect("an opening is drawn from legal moves"));
        [Event::Created(settings)].into_iter().chain(joined).chain(Event::starting(&position)).collect()
    }
}
