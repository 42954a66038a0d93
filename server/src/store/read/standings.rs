//! Wins, ratings and rivalries.

use oxo_protocol::{Name, PlayerId, Rating, RatingPoint, Tally};
use oxo_rules::Preset;
use skillratings::glicko2::Glicko2Rating;

use crate::common::uptime::time_since;
use crate::domain::rating::{Strength, decayed_repeats};
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, Row, text_column};

/// One leaderboard.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ranking {
    Wins,
    Rated(Preset),
}

/// Where a row is on a leaderboard. The greatest is the first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankingCursor {
    pub merit: i64,
    pub player: PlayerId,
}

#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Standing {
    pub tally: Tally,
    pub strength: Strength,
    /// When they last played; `None` if they never have.
    pub played_ms: Option<i64>,
}

impl Ranking {
    pub(in crate::store) fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Rated(preset) => preset.name(),
        }
    }
}

const STANDINGS: &str =
    "SELECT wins, losses, draws, rating, deviation, volatility, played_ms, merit, player FROM standings";

impl Reader<'_> {
    pub(crate) fn standing(self, player: PlayerId, board: Ranking) -> StoreResult<Standing> {
        let sql = format!("{STANDINGS} WHERE player = ? AND board = ?");
        Ok(self.one(&sql, params![player.0, board.name()], standing)?.unwrap_or_default())
    }

    /// Up to `limit` rows below `after`, the best first.
    pub(crate) fn standings(
        self,
        board: Ranking,
        bots: bool,
        after: RankingCursor,
        limit: u32,
    ) -> StoreResult<Vec<(RankingCursor, Standing)>> {
        let sql = format!(
            "{STANDINGS} WHERE board = ? AND pool = ? AND (merit, player) < (?, ?) ORDER BY merit DESC, player DESC LIMIT ?"
        );
        self.all(&sql, params![board.name(), bots, after.merit, after.player.0, limit], |row| {
            Ok((RankingCursor { merit: row.get(7)?, player: PlayerId(row.get(8)?) }, standing(row)?))
        })
    }

    /// Each name, whether it is a program's, and its games. The most wins first.
    pub(crate) fn offline_leaderboard(self, skip: u64, limit: u32) -> StoreResult<Vec<(Name, bool, Tally)>> {
        let sql =
            "SELECT wins, losses, draws, name, bot FROM household ORDER BY wins DESC, losses, name LIMIT ? OFFSET ?";
        self.all(sql, params![limit, skip], |row| Ok((text_column(row, 3)?, row.get(4)?, tally(row)?)))
    }

    /// The latest `limit`, oldest first.
    pub(crate) fn rating_history(self, player: PlayerId, preset: Preset, limit: u32) -> StoreResult<Vec<RatingPoint>> {
        let sql = "SELECT at_ms, rating FROM ratings WHERE player = ? AND board = ? ORDER BY id DESC LIMIT ?";
        let point = |row: &Row<'_>| Ok(RatingPoint::new(row.get(0)?, row.get::<f64>(1)?.round() as i32));
        Ok(self.all(sql, params![player.0, preset.name(), limit], point)?.into_iter().rev().collect())
    }

    /// `None` unless the game at this position has been rated.
    pub(crate) fn rating_after(self, game: i64, player: PlayerId) -> StoreResult<Option<Rating>> {
        let sql = "SELECT rating, deviation, change FROM ratings WHERE game = ? AND player = ?";
        self.one(sql, params![game, player.0], |row| {
            let mut rating =
                Strength(Glicko2Rating { rating: row.get(0)?, deviation: row.get(1)?, volatility: 0.0 }).shown();
            rating.change = row.get(2)?;
            Ok(rating)
        })
    }

    /// The most frequent opponents first.
    pub(crate) fn rivals(self, player: PlayerId, only_listed: bool, limit: u32) -> StoreResult<Vec<(PlayerId, Tally)>> {
        let sql = "SELECT wins, losses, draws, opponent FROM rivalries INDEXED BY rivalries_by_games
                   WHERE player = ? AND only_listed = ? ORDER BY wins + losses + draws DESC, opponent DESC LIMIT ?";
        self.all(sql, params![player.0, only_listed, limit], |row| Ok((PlayerId(row.get(3)?), tally(row)?)))
    }

    /// All of `player`'s games against `opponent`, and how many rated ones they have had lately.
    pub(crate) fn rivalry(self, player: PlayerId, opponent: PlayerId) -> StoreResult<Option<(Tally, f64)>> {
        let sql = "SELECT wins, losses, draws, repeats, counted_ms FROM rivalries WHERE player = ? AND opponent = ? AND only_listed = FALSE";
        self.one(sql, params![player.0, opponent.0], |row| {
            Ok((tally(row)?, decayed_repeats(row.get(3)?, time_since(row.get(4)?))))
        })
    }
}

fn tally(row: &Row<'_>) -> StoreResult<Tally> {
    Ok(Tally { wins: row.get(0)?, losses: row.get(1)?, draws: row.get(2)? })
}

fn standing(row: &Row<'_>) -> StoreResult<Standing> {
    let strength = Strength(Glicko2Rating { rating: row.get(3)?, deviation: row.get(4)?, volatility: row.get(5)? });
    Ok(Standing { tally: tally(row)?, strength, played_ms: row.get(6)? })
}
