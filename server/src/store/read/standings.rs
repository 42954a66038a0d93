//! Queries for leaderboards, ratings and head-to-head records (`rivalries`).

use oxo_protocol::{Name, PlayerId, Rating, RatingPoint, Tally};
use oxo_rules::Preset;
use skillratings::glicko2::Glicko2Rating;

use crate::common::uptime::time_since;
use crate::domain::rating::{Strength, decayed_repeats};
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, Row, text_column};

/// Identifies one of a player's records. Each but the last has a leaderboard.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ranking {
    Wins,
    Rated(Preset),
    /// The results against other players that do not count for the leaderboard by wins.
    Unranked,
}

/// A row's place on a leaderboard, used as the page cursor. Rows are in descending order of these two fields.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankingCursor {
    /// The number that the leaderboard is sorted by, from the column `merit`.
    pub sort_key: i64,
    pub player: PlayerId,
}

/// One player's record on one leaderboard.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Standing {
    pub tally: Tally,
    pub strength: Strength,
    /// The wall-clock time of their last game, or `None` if they have played none.
    pub played_ms: Option<i64>,
}

impl Ranking {
    pub(in crate::store) fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Rated(preset) => preset.name(),
            Self::Unranked => "unranked",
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

    /// Up to `limit` rows below the cursor `after`, best first. The column `pool` is 0 for people and 1 for bots.
    /// Banned and struck players have other values, and so never appear.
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
        self.all(&sql, params![board.name(), bots, after.sort_key, after.player.0, limit], |row| {
            Ok((RankingCursor { sort_key: row.get(7)?, player: PlayerId(row.get(8)?) }, standing(row)?))
        })
    }

    /// The top of the offline leaderboard, the table `household`, by most wins. Each row has a name, whether it is a
    /// bot's, and its tally.
    pub(crate) fn offline_leaderboard(self, limit: u32) -> StoreResult<Vec<(Name, bool, Tally)>> {
        let sql = "SELECT wins, losses, draws, name, bot FROM household ORDER BY wins DESC, losses, name LIMIT ?";
        self.all(sql, params![limit], |row| Ok((text_column(row, 3)?, row.get(4)?, tally(row)?)))
    }

    /// The player's last `limit` ratings, oldest first.
    pub(crate) fn rating_history(self, player: PlayerId, preset: Preset, limit: u32) -> StoreResult<Vec<RatingPoint>> {
        let sql = "SELECT at_ms, rating FROM ratings WHERE player = ? AND board = ? ORDER BY id DESC LIMIT ?";
        let point = |row: &Row<'_>| Ok(RatingPoint::new(row.get(0)?, row.get::<f64>(1)?.round() as i32));
        Ok(self.all(sql, params![player.0, preset.name(), limit], point)?.into_iter().rev().collect())
    }

    /// The player's rating after the game at position `game`, or `None` if that game did not change ratings.
    pub(crate) fn rating_after(self, game: i64, player: PlayerId) -> StoreResult<Option<Rating>> {
        let sql = "SELECT rating, deviation, change FROM ratings WHERE game = ? AND player = ?";
        self.one(sql, params![game, player.0], |row| {
            let mut rating =
                Strength(Glicko2Rating { rating: row.get(0)?, deviation: row.get(1)?, volatility: 0.0 }).to_wire();
            rating.change = row.get(2)?;
            Ok(rating)
        })
    }

    /// The player's tally against each of their `limit` most frequent opponents, the most frequent first.
    pub(crate) fn rivals(self, player: PlayerId, only_listed: bool, limit: u32) -> StoreResult<Vec<(PlayerId, Tally)>> {
        let sql = "SELECT wins, losses, draws, opponent FROM rivalries INDEXED BY rivalries_by_games
                   WHERE player = ? AND only_listed = ? ORDER BY wins + losses + draws DESC, opponent DESC LIMIT ?";
        self.all(sql, params![player.0, only_listed, limit], |row| Ok((PlayerId(row.get(3)?), tally(row)?)))
    }

    /// The tally of `player` against `opponent` over all games, and the pair's decayed count of recent rated games.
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
