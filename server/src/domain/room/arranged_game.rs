//! The first events of a room that the server creates itself, for a quick match or a tournament game.

use oxo_protocol::{PlayerId, Seq, Symbol, TournamentId};
use oxo_rules::{Coord, Preset, Rules, Seat};

use super::event::Settings;
use super::{Event, PlayerKind, Rejection, SeatHolder, TimeControl};

/// The board, the clock and the rated flag of a game, validated as a combination.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct GameTerms {
    pub rules: Rules,
    pub clock: Option<TimeControl>,
    pub rated: bool,
}

/// A game whose players are all known in advance, in seat order. Seat 0 moves first.
pub(crate) struct ArrangedGame<'a> {
    pub terms: GameTerms,
    pub players: &'a [(PlayerId, PlayerKind)],
    pub listed: bool,
    pub tournament: Option<TournamentId>,
    /// Moves that the server plays for the seats in turn before they take over.
    pub opening: &'a [Coord],
}

impl GameTerms {
    /// Validates a requested board. `size` defaults to the smallest board, and `k` to `size`.
    pub(crate) fn rules(size: Option<i64>, k: Option<i64>, players: i64) -> Result<Rules, Rejection> {
        let size = size.unwrap_or(Rules::MIN_SIZE.into());
        Ok(Rules::new(size, k.unwrap_or(size), players)?)
    }

    pub(crate) fn new(rules: Rules, clock: Option<TimeControl>, rated: bool) -> Result<Self, Rejection> {
        if rated && Preset::of(rules).is_none() {
            let describe =
                |rules: Rules| format!("size {}, k {}, {} players", rules.size(), rules.k(), rules.players());
            let boards: Vec<_> = Preset::ALL.iter().map(|preset| describe(preset.rules())).collect();
            let boards = boards.join("; ");
            Err(Rejection::BadSettings(format!(
                "A rated game needs one of these boards: {boards}. It lets longer lines win."
            )))
        } else if rated && clock.is_none() {
            Err(Rejection::BadSettings("A rated game needs a clock.".into()))
        } else {
            Ok(Self { rules, clock, rated })
        }
    }

    /// The settings of an unlisted room on these terms, with every other option at its default.
    pub(super) fn settings(self) -> Settings {
        Settings {
            size: self.rules.size(),
            k: self.rules.k(),
            players: self.rules.players(),
            exact: self.rules.exact(),
            early_draw: false,
            first: Seat::FIRST,
            listed: false,
            clock: self.clock,
            symbols: Vec::new(),
            rated: self.rated,
            challenged: None,
            tournament: None,
            opening_moves: 0,
            hints: None,
        }
    }
}

impl ArrangedGame<'_> {
    pub(crate) fn events(&self) -> Vec<Event> {
        let Self { terms, players, listed, tournament, opening } = *self;
        let rated = terms.rated && players.windows(2).all(|pair| pair[0].1 == pair[1].1);
        // No invitation has allowed hints.
        let (opening_moves, hints) = (opening.len(), Some(false));
        let settings = Settings { rated, listed, tournament, opening_moves, hints, ..terms.settings() };
        let seat_holders =
            players.iter().zip(Symbol::defaults()).map(|(&(player, kind), symbol)| SeatHolder { player, symbol, kind });
        let joined = Seat::all().zip(seat_holders).map(|(seat, holder)| Event::Joined { seat, holder });
        let turns = Seat::all().take(players.len()).cycle();
        let moved = turns.zip(opening).map(|(seat, at)| Event::Moved { seat, row: at.row, col: at.col, seen: Seq(0) });
        let started = Event::Started { first: Seat::FIRST };
        [Event::Created(settings)].into_iter().chain(joined).chain([started]).chain(moved).collect()
    }
}
