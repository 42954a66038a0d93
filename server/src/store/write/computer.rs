//! Adds a finished game to a player's record against the computer, in the transaction that appends the game's end.

use oxo_protocol::Tally;

use crate::domain::room::{GameResult, Listing};
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, run};

/// A game from a starting position does not count, since that position may be won already.
pub(super) fn record(db: &Connection, listing: &Listing, result: &GameResult) -> StoreResult<()> {
    let Some((own, computer)) = result.against_computer() else { return Ok(()) };
    let Some(ruleset) = listing.ruleset().filter(|ruleset| ruleset.start().is_empty()) else { return Ok(()) };
    let Some(level) = Reader(db).player(computer)?.level else { return Ok(()) };
    let mut tally = Tally::default();
    own.score.add_to(&mut tally);
    let sql = "INSERT INTO computer_results AS old (player, ruleset, level, wins, losses, draws)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (player, ruleset, level)
               DO UPDATE SET wins = old.wins + ?4, losses = old.losses + ?5, draws = old.draws + ?6";
    let values = params![own.player.0, serde_json::to_string(&ruleset)?, level, tally.wins, tally.losses, tally.draws];
    run(db, sql, values).map(drop)
}
