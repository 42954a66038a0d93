//! Adds a finished game to the standings, the ratings and the head-to-head records (`rivalries`). This happens in the
//! transaction that appends the game's end, so each game counts exactly once.

use std::collections::HashMap;

use oxo_protocol::{PlayerId, RoomId, Tally};
use oxo_rules::Preset;
use skillratings::glicko2::Glicko2Rating;

use crate::common::constants::WINS_PER_OPPONENT;
use crate::common::uptime::{time_since, wall_ms};
use crate::domain::room::{GameResult, Participant, PlayerKind, Score};
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, run};
use crate::store::{Ranking, Standing};

/// `game` is the id of the game's row in `games`.
pub(super) fn record(db: &Connection, game: i64, listed: bool, result: &GameResult) -> StoreResult<()> {
    if !result.counts_for_rivalries() {
        return Ok(());
    }
    let before = read_rivalries(db, result)?;
    let is_ranked = result.counts_for_leaderboard() && !is_won_too_often(result, &before);
    let board = if is_ranked { Ranking::Wins } else { Ranking::Unranked };
    for &participant in result.participants.iter().filter(|it| result.is_recorded(it.score)) {
        store_standing(db, participant, board, Reader(db).standing(participant.player, board)?)?;
    }
    let preset = result.rated.filter(|_| result.counts_for_leaderboard());
    preset.map_or(Ok(()), |preset| update_ratings(db, game, preset, result, &before))?;
    add_to_rivalries(db, listed, result, &before)
}

/// For each player and each of their opponents, their tally and their decayed count of rated games.
type Rivalries = HashMap<(PlayerId, PlayerId), (Tally, f64)>;

fn read_rivalries(db: &Connection, result: &GameResult) -> StoreResult<Rivalries> {
    let pairs = result
        .participants
        .iter()
        .flat_map(|&own| result.pairwise_scores(own).map(move |(other, _)| (own.player, other.player)));
    pairs.map(|pair| Ok((pair, Reader(db).rivalry(pair.0, pair.1)?.unwrap_or_default()))).collect()
}

/// Whether the game has a winner who has already beaten each of its other players [`WINS_PER_OPPONENT`] times.
fn is_won_too_often(result: &GameResult, before: &Rivalries) -> bool {
    result.participants.iter().find(|it| it.score == Score::Win).is_some_and(|&winner| {
        result
            .pairwise_scores(winner)
            .all(|(loser, _)| before[&(winner.player, loser.player)].0.wins >= WINS_PER_OPPONENT)
    })
}

/// Adds the game to the offline leaderboard, the table `household`. Offline, one player holds every seat, so people are
/// told apart by the names given to the seats.
pub(super) fn record_by_name(db: &Connection, room: RoomId, result: &GameResult) -> StoreResult<()> {
    let aliases = Reader(db).aliases(room)?;
    for participant in &result.participants {
        let name = match aliases.get(participant.seat.index()) {
            Some(Some(alias)) => alias.clone(),
            _ => Reader(db).player(participant.player)?.who.name,
        };
        let Tally { wins, losses, draws } = tally_with(Tally::default(), participant.score);
        let sql = "INSERT INTO household AS old (name, bot, wins, losses, draws) VALUES (?1, ?2, ?3, ?4, ?5)
                   ON CONFLICT (name) DO UPDATE 
                   SET wins = old.wins + ?3, losses = old.losses + ?4, draws = old.draws + ?5";
        run(db, sql, params![name.as_str(), participant.kind != PlayerKind::Person, wins, losses, draws])?;
    }
    Ok(())
}

fn update_ratings(
    db: &Connection,
    game: i64,
    preset: Preset,
    result: &GameResult,
    rivalries: &Rivalries,
) -> StoreResult<()> {
    let (board, now, mut before) = (Ranking::Rated(preset), wall_ms(), Vec::new());
    let repeats = rivalries.values().map(|&(_, repeats)| repeats).fold(0.0, f64::max);
    for &participant in &result.participants {
        let standing = Reader(db).standing(participant.player, board)?;
        let idle = standing.played_ms.map(time_since);
        before.push(Standing { strength: standing.strength.after_idling(idle.unwrap_or_default()), ..standing });
    }
    for (&participant, &standing) in result.participants.iter().zip(&before) {
        let scores =
            result.pairwise_scores(participant).map(|(other, score)| (before[other.seat.index()].strength, score));
        let strength = standing.strength.after_game(scores, repeats);
        store_standing(db, participant, board, Standing { strength, ..standing })?;
        let change = strength.to_wire().rating - standing.strength.to_wire().rating;
        let sql = "INSERT INTO ratings (player, board, game, rating, deviation, change, at_ms) VALUES (?,?,?,?,?,?,?)";
        let Glicko2Rating { rating, deviation, .. } = strength.0;
        run(db, sql, params![participant.player.0, board.name(), game, rating, deviation, change, now])?;
    }
    Ok(())
}

/// Stores `standing`, with the participant's game added to its tally.
fn store_standing(db: &Connection, participant: Participant, board: Ranking, standing: Standing) -> StoreResult<()> {
    let Tally { wins, losses, draws } = tally_with(standing.tally, participant.score);
    let Glicko2Rating { rating, deviation, volatility } = standing.strength.0;
    // The column `merit` packs a leaderboard's order into one number: by most wins and then fewest losses, or by rating
    // with the provisional ratings last.
    let sort_key = match board {
        Ranking::Unranked => 0,
        Ranking::Wins => (wins << 32).cast_signed() - losses.cast_signed(),
        Ranking::Rated(_) => (i64::from(!standing.strength.to_wire().provisional) << 32) + (rating * 1000.0) as i64,
    };
    // `pool` is 0 for people and 1 for bots, plus 2 for a player who is banned or struck.
    let sql = "INSERT INTO standings
               (player, board, pool, merit, wins, losses, draws, rating, deviation, volatility, played_ms)
               VALUES (?1, ?2, ?3 + 2 * (SELECT count(*) FROM players WHERE id = ?1 AND (banned OR struck)), ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
               ON CONFLICT (player, board) DO UPDATE SET merit = ?4, wins = ?5, losses = ?6, draws = ?7,
               rating = ?8, deviation = ?9, volatility = ?10, played_ms = ?11";
    let (player, bot) = (participant.player.0, participant.kind != PlayerKind::Person);
    let values =
        params![player, board.name(), bot, sort_key, wins, losses, draws, rating, deviation, volatility, wall_ms()];
    run(db, sql, values).map(drop)
}

fn add_to_rivalries(db: &Connection, listed: bool, result: &GameResult, before: &Rivalries) -> StoreResult<()> {
    let sql = "INSERT INTO rivalries AS old (player, opponent, only_listed, wins, losses, draws, repeats, counted_ms)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (player, opponent, only_listed)
               DO UPDATE SET wins = old.wins + ?4, losses = old.losses + ?5, draws = old.draws + ?6,
               repeats = ?7, counted_ms = ?8";
    for &participant in &result.participants {
        for (other, score) in result.pairwise_scores(participant).filter(|&(_, score)| result.is_recorded(score)) {
            let Tally { wins, losses, draws } = tally_with(Tally::default(), score);
            let repeats = before[&(participant.player, other.player)].1 + f64::from(result.rated.is_some());
            let (player, opponent) = (participant.player.0, other.player.0);
            // One row counts all of the pair's games, and a second only those in listed rooms, for the public profile.
            for only_listed in 0..=u8::from(listed) {
                run(db, sql, params![player, opponent, only_listed, wins, losses, draws, repeats, wall_ms()])?;
            }
        }
    }
    Ok(())
}

fn tally_with(mut tally: Tally, score: Score) -> Tally {
    score.add_to(&mut tally);
    tally
}
