//! From a `create` request to the first events of a room.

use std::ops::RangeInclusive;

use oxo_protocol::limits::{INCREMENT_MS, INITIAL_MS, SYMBOL_SET};
use oxo_protocol::{Clock, Create, First, LocalSeat, PlayerId, Symbol};
use oxo_rules::{Rules, Seat};

use super::command::Events;
use super::event::{Settings, TimeControl};
use super::{Event, Rejection, Sitter};

/// A request for a room, with all that the server has to look up or draw for it.
pub(crate) struct Opening<'a> {
    pub request: &'a Create,
    pub creator: PlayerId,
    /// The server's bots that the request named.
    pub bots: &'a [PlayerId],
    /// A random number, for `first: "random"`.
    pub dice: u32,
}

impl Opening<'_> {
    pub(crate) fn decide(&self) -> Events {
        let own = self.own_seats();
        let settings = self.settings(own.len() + self.bots.len())?;
        let sitters = self.sitters(&settings, &own)?;
        let started =
            (sitters.len() == usize::from(settings.players)).then_some(Event::Started { first: settings.first });
        let joined = Seat::all().zip(sitters).map(|(seat, sitter)| Event::Joined { seat, sitter });
        Ok(std::iter::once(Event::Created(settings)).chain(joined).chain(started).collect())
    }

    fn own_seats(&self) -> Vec<LocalSeat> {
        let mut seats = self.request.local.clone().unwrap_or_else(|| vec![LocalSeat::default()]);
        if let Some(first) = seats.first_mut() {
            first.symbol = first.symbol.take().or_else(|| self.request.symbol.clone());
        }
        seats
    }

    fn settings(&self, filled: usize) -> Result<Settings, Rejection> {
        let request = self.request;
        let size = request.size.unwrap_or(Rules::MIN_SIZE.into());
        let is_local = request.local.is_some();
        let players = request.players.unwrap_or(if is_local { filled } else { filled.max(2) } as i64);
        let rules = Rules::new(size, request.k.unwrap_or(size), players)?;
        if filled == self.bots.len() {
            return Err(Rejection::BadSettings("`local` needs at least one seat.".into()));
        }
        if filled > rules.players().into() || is_local && filled < rules.players().into() {
            return Err(Rejection::BadSettings(format!("The request fills {filled} seats, but players is {players}.")));
        }
        let first = match request.first {
            Some(First::Opponent) => 1,
            Some(First::Random) => self.dice % u32::from(rules.players()),
            _ => 0,
        };
        Ok(Settings {
            size: rules.size(),
            k: rules.k(),
            players: rules.players(),
            exact: request.exact.unwrap_or_default(),
            early_draw: request.early_draw.unwrap_or_default(),
            first: rules.seats().iter().nth(first as usize).unwrap_or(Seat::FIRST),
            listed: request.listed.unwrap_or_default(),
            clock: request.clock.map(time_control).transpose()?,
            symbols: request.symbols.as_deref().map(|set| symbol_set(set, rules)).transpose()?.unwrap_or_default(),
        })
    }

    fn sitters(&self, settings: &Settings, own: &[LocalSeat]) -> Result<Vec<Sitter>, Rejection> {
        let mut taken = Vec::new();
        let mut take = |asked: Option<&str>| settings.pick_symbol(asked, &taken).inspect(|it| taken.push(it.clone()));
        // Chosen symbols go first, so that a default never takes one that a later seat asks for.
        let chosen = own.iter().map(|seat| seat.symbol.as_deref().map(|symbol| take(Some(symbol))).transpose());
        let chosen = chosen.collect::<Result<Vec<_>, _>>()?;
        let mut sitters = Vec::new();
        for (seat, symbol) in own.iter().zip(chosen) {
            let alias = seat.name.as_deref().map(str::parse).transpose().map_err(Rejection::BadName)?;
            let symbol = symbol.map_or_else(|| take(None), Ok)?;
            sitters.push(Sitter { player: self.creator, symbol, alias, computer: false });
        }
        for &player in self.bots {
            sitters.push(Sitter { player, symbol: take(None)?, alias: None, computer: true });
        }
        Ok(sitters)
    }
}

fn time_control(clock: Clock) -> Result<TimeControl, Rejection> {
    let within = |field: &str, value: i64, range: RangeInclusive<i64>| {
        let complaint = || format!("The clock's {field} must be from {} to {}.", range.start(), range.end());
        range.contains(&value).then_some(value.unsigned_abs()).ok_or_else(|| Rejection::BadSettings(complaint()))
    };
    Ok(TimeControl {
        initial_ms: within("initial_ms", clock.initial_ms, INITIAL_MS)?,
        increment_ms: within("increment_ms", clock.increment_ms, INCREMENT_MS)?,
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
