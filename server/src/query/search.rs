//! Decides whether a game matches a search. Games that were played and games in a library are searched alike.

use std::time::{Duration, UNIX_EPOCH};

use oxo_protocol::{ErrorCode, GameResult, GameSummary, HasRuleset, Refusal, SavedGame, Search, Status};
use oxo_rules::{Preset, Ruleset, Seat, Variant};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A search whose fields have been checked.
pub(super) struct Conditions(Search);

impl Conditions {
    pub(super) fn of(search: Option<Box<Search>>) -> Result<Self, Refusal> {
        let mut search = *search.unwrap_or_default();
        let bad = |message: &str| Err(Refusal::new(ErrorCode::BadMessage, message));
        (search.opponent, search.variant) = (folded(search.opponent.trim()), search.variant.trim().to_lowercase());
        let mut names = Preset::all().map(Preset::name).chain(Variant::ALL.iter().map(|it| it.name()));
        if !search.variant.is_empty() && !names.any(|name| name == search.variant) {
            return bad("Field `search.variant` must be the name of a variant or a preset.");
        }
        let is_day = |day: &String| day.is_empty() || is_valid_day(day);
        if !is_day(&search.from) || !is_day(&search.to) {
            return bad("Fields `search.from` and `search.to` must be days, such as 2026-06-22.");
        }
        Ok(Self(search))
    }

    pub(super) fn are_empty(&self) -> bool {
        let Search { opponent, variant, result, from, to, .. } = &self.0;
        result.is_none() && [opponent, variant, from, to].iter().all(|it| it.is_empty())
    }

    pub(super) fn match_played(&self, game: &GameSummary) -> bool {
        let others = Seat::all().zip(&game.seats).filter(|(seat, _)| !game.you.contains(seat) || game.you.len() > 1);
        let own = game.you.first().copied().unwrap_or(Seat::FIRST);
        self.has_name(others.filter_map(|(_, seat)| Some(seat.as_ref()?.who.name.as_str())))
            && self.has_result(game.status, game.winner, own)
            && self.has_date(&day_of(game.created_ms + i64::from(self.0.utc_offset) * 60_000))
            && self.has_variant(|| game.ruleset().ok())
    }

    pub(super) fn match_saved(&self, game: &SavedGame) -> bool {
        self.has_name(game.names.iter().map(|name| name.as_str()).chain([game.title.as_str()]))
            && self.has_result(game.status, game.winner, game.first)
            && self.has_date(&game.date)
            && self.has_variant(|| game.ruleset())
    }

    fn has_name<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> bool {
        self.0.opponent.is_empty() || names.any(|name| folded(name).contains(&self.0.opponent))
    }

    fn has_result(&self, status: Status, winner: Option<Seat>, own: Seat) -> bool {
        let result = match winner {
            _ if status != Status::Finished => GameResult::Unfinished,
            Some(winner) if winner == own => GameResult::Won,
            Some(_) => GameResult::Lost,
            None => GameResult::Draw,
        };
        self.0.result.is_none_or(|wanted| wanted == result)
    }

    /// A date such as `2019` matches if any of its days does. One that does not start with a year matches no range.
    fn has_date(&self, date: &str) -> bool {
        let (Search { from, to, .. }, has_year) = (&self.0, date.get(..4).is_some_and(|it| it.parse::<u16>().is_ok()));
        let is_late_enough = from.is_empty() || has_year && (date >= from.as_str() || from.starts_with(date));
        is_late_enough && (to.is_empty() || has_year && (date <= to.as_str() || date.starts_with(to)))
    }

    fn has_variant(&self, ruleset: impl FnOnce() -> Option<Ruleset>) -> bool {
        let is_named = |ruleset: Ruleset| {
            let mut names =
                ruleset.variant().map(Variant::name).into_iter().chain(preset_like(&ruleset).map(Preset::name));
            names.any(|name| name == self.0.variant)
        };
        self.0.variant.is_empty() || ruleset().is_some_and(is_named)
    }
}

/// The preset that a player would call the game. Files seldom record Swap2, so exactly five is Gomoku without it too, and
/// five in a row is that on any board.
fn preset_like(ruleset: &Ruleset) -> Option<Preset> {
    let rules = ruleset.rules();
    match (ruleset.variant(), rules.k(), rules.players()) {
        (None, 5, 2) => Some(if rules.exact() { Preset::Gomoku } else { Preset::Five }),
        _ => Preset::of_ruleset(&ruleset.clone().with_start(&[]).ok()?),
    }
}

/// The month and the day are checked in a leap year, because `humantime` knows no year before 1970.
fn is_valid_day(day: &str) -> bool {
    let later = day.get(..4).filter(|year| year.parse::<u16>().is_ok()).map(|_| format!("2000{}T00:00:00Z", &day[4..]));
    later.is_some_and(|it| humantime::parse_rfc3339(&it).is_ok())
}

/// The day of a Unix time in milliseconds, such as `2026-06-22`.
pub(super) fn day_of(ms: i64) -> String {
    let time = UNIX_EPOCH + Duration::from_millis(ms.try_into().unwrap_or(0));
    format!("{:.10}", humantime::format_rfc3339_seconds(time).to_string())
}

/// The text in lower case and without accents, which people seldom type into a search.
fn folded(text: &str) -> String {
    text.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}
