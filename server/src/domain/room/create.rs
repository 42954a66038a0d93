//! Validates a `create` request, and turns it into the first events of a new room.

use std::ops::RangeInclusive;

use oxo_protocol::limits::{INCREMENT_MS, INITIAL_MS, SYMBOL_SET};
use oxo_protocol::{Clock, Create, First, HasRuleset, LocalSeat, Name, PlayerId, Symbol};
use oxo_rules::{Position, Rules, Seat, VariantSet};

use super::command::EventsResult;
use super::event::{Settings, TimeControl};
use super::{Event, GameTerms, PlayerKind, Rejection, SeatHolder, require_known};

/// A `create` request, together with the lookups and the randomness that deciding on it needs.
pub(crate) struct CreateRoom<'a> {
    pub request: &'a Create,
    pub creator: (PlayerId, PlayerKind),
    /// The player that the request named in `challenge`.
    pub challenged: Option<(PlayerId, PlayerKind)>,
    /// The variants that the creator's client can play, and those that the challenged player's can.
    pub known_variants: [VariantSet; 2],
    /// The computer opponents that the request named.
    pub bots: &'a [PlayerId],
    /// A random number, which picks the starting seat if the request has `first: "random"`.
    pub random: u32,
}

impl CreateRoom<'_> {
    pub(crate) fn decide(&self) -> EventsResult {
        let own = self.own_seats();
        let settings = self.settings(own.len() + self.bots.len())?;
        let seat_holders = self.seat_holders(&settings, &own)?;
        let is_full = seat_holders.len() == usize::from(settings.players);
        let position = Position::new(settings.ruleset()?, settings.first);
        let started = if is_full { Event::starting(&position) } else { Vec::new() };
        let joined = Seat::all().zip(seat_holders).map(|(seat, holder)| Event::Joined { seat, holder });
        Ok(std::iter::once(Event::Created(settings)).chain(joined).chain(started).collect())
    }

    /// The names given to the seats of a local game. They are stored outside the log, so that they can be erased.
    pub(crate) fn aliases(&self) -> Result<Vec<Option<Name>>, Rejection> {
        let names = self.request.local.iter().flatten().map(|seat| seat.name.as_deref().map(str::parse).transpose());
        names.collect::<Result<_, _>>().map_err(Rejection::BadName)
    }

    /// The seats that the creator takes: several in a local game, and otherwise one.
    fn own_seats(&self) -> Vec<LocalSeat> {
        let mut seats = self.request.local.clone().unwrap_or_else(|| vec![LocalSeat::default()]);
        if let Some(first) = seats.first_mut() {
            first.symbol = first.symbol.take().or_else(|| self.request.symbol.clone());
        }
        seats
    }

    /// `filled` is the number of seats that the creator and the computer opponents take.
    fn settings(&self, filled: usize) -> Result<Settings, Rejection> {
        let request = self.request;
        let is_local = request.local.is_some();
        let players = request.players.unwrap_or(if is_local { filled } else { filled.max(2) } as i64);
        let mut setup = request.setup();
        setup.players = Some(players);
        let ruleset = setup.ruleset()?;
        require_known(self.known_variants[0], &ruleset)?;
        let (rules, clock) = (ruleset.rules(), request.clock.map(time_control).transpose()?);
        let terms = GameTerms::new(ruleset, clock, request.rated.unwrap_or_default())?;
        self.require_valid_opponents(&terms, filled)?;
        if filled == self.bots.len() {
            return Err(Rejection::BadSettings("`local` needs at least one seat.".into()));
        }
        if filled > rules.players().into() || is_local && filled < rules.players().into() {
            return Err(Rejection::BadSettings(format!("The request fills {filled} seats, but players is {players}.")));
        }
        let first = match request.first {
            Some(First::Opponent) => 1,
            Some(First::Random) => self.random % u32::from(rules.players()),
            _ => 0,
        };
        Ok(Settings {
            first: rules.seats().iter().nth(first as usize).unwrap_or(Seat::FIRST),
            listed: request.listed.unwrap_or_default(),
            hints: request.hints,
            challenged: self.challenged.map(|(player, _)| player),
            symbols: request.symbols.as_deref().map(|set| symbol_set(set, rules)).transpose()?.unwrap_or_default(),
            ..terms.settings()
        })
    }

    fn require_valid_opponents(&self, terms: &GameTerms, filled: usize) -> Result<(), Rejection> {
        let bad = |why: &str| Err(Rejection::BadSettings(why.into()));
        match self.challenged {
            _ if terms.rated && (self.request.local.is_some() || filled > 1) => {
                bad("A game at one screen or against the computer cannot be rated.")
            }
            None => Ok(()),
            Some((player, _)) if player == self.creator.0 => bad("You cannot challenge yourself."),
            Some((_, PlayerKind::Computer)) => bad("To play the computer, name its level as `opponent`."),
            Some(_) if filled > 1 || terms.ruleset.rules().players() > 2 => bad("A challenge is for two players."),
            Some((_, kind)) if terms.rated && kind != self.creator.1 => Err(Rejection::RatedPersonAgainstBot),
            Some(_) => match self.known_variants[1].lacks(VariantSet::needed_for(&terms.ruleset)) {
                Some(title) => Err(Rejection::UnknownToOpponent(title)),
                None => Ok(()),
            },
        }
    }

    fn seat_holders(&self, settings: &Settings, own: &[LocalSeat]) -> Result<Vec<SeatHolder>, Rejection> {
        let mut taken = Vec::new();
        let mut take = |asked: Option<&str>| settings.pick_symbol(asked, &taken).inspect(|it| taken.push(it.clone()));
        // Requested symbols are assigned first, so that a default never takes one that a later seat asks for.
        let chosen = own.iter().map(|seat| seat.symbol.as_deref().map(|symbol| take(Some(symbol))).transpose());
        let chosen = chosen.collect::<Result<Vec<_>, _>>()?;
        let mut seat_holders = Vec::new();
        let (player, kind) = self.creator;
        for symbol in chosen {
            let symbol = symbol.map_or_else(|| take(None), Ok)?;
            seat_holders.push(SeatHolder { player, symbol, kind });
        }
        for &player in self.bots {
            seat_holders.push(SeatHolder { player, symbol: take(None)?, kind: PlayerKind::Computer });
        }
        Ok(seat_holders)
    }
}

/// Checks a numeric setting. `what` is its name, as it should appear at the start of the error message.
pub(crate) fn require_in_range(what: &str, value: i64, range: RangeInclusive<i64>) -> Result<u64, Rejection> {
    let message = || format!("{what} must be from {} to {}.", range.start(), range.end());
    range.contains(&value).then_some(value.unsigned_abs()).ok_or_else(|| Rejection::BadSettings(message()))
}

/// Validates a requested clock, and converts it to the stored form.
pub(crate) fn time_control(clock: Clock) -> Result<TimeControl, Rejection> {
    if clock.per_move && clock.increment_ms != 0 {
        return Err(Rejection::BadSettings("A clock with `per_move` has no increment.".into()));
    }
    Ok(TimeControl {
        per_move: clock.per_move,
        initial_ms: require_in_range("The clock's initial_ms", clock.initial_ms, INITIAL_MS)?,
        increment_ms: require_in_range("The clock's increment_ms", clock.increment_ms, INCREMENT_MS)?,
    })
}

fn symbol_set(texts: &[String], rules: Rules) -> Result<Vec<Symbol>, Rejection> {
    let bad_count = || {
        Rejection::BadSettings(format!("`symbols` needs from {} to {SYMBOL_SET} different symbols.", rules.players()))
    };
    if texts.len() > SYMBOL_SET {
        return Err(bad_count());
    }
    let mut set: Vec<Symbol> = Vec::new();
    for text in texts {
        let symbol = text.parse().map_err(Rejection::BadSymbol)?;
        if !set.iter().any(|other| other.same_as(&symbol)) {
            set.push(symbol);
        }
    }
    (set.len() >= rules.players().into()).then_some(set).ok_or_else(bad_count)
}
