//! Writes the outcome of a puzzle to a player's puzzle rating and streak.

use oxo_protocol::PlayerId;

use crate::domain::puzzles::Day;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, run};

/// Only a player's first outcome of a puzzle is rated, so this is safe to repeat.
pub(crate) struct PuzzleOutcome {
    pub player: PlayerId,
    pub puzzle: &'static str,
    pub puzzle_rating: i32,
    pub is_solved: bool,
    /// The day whose puzzle this is, if it has been solved on that day.
    pub daily: Option<Day>,
}

pub(super) fn record(db: &Connection, outcome: &PuzzleOutcome) -> StoreResult<()> {
    let &PuzzleOutcome { player, puzzle, puzzle_rating, is_solved, daily } = outcome;
    let mut progress = Reader(db).puzzle_progress(player)?.unwrap_or_default();
    if Reader(db).puzzle_result(player, puzzle)?.is_none() {
        let sql = "INSERT INTO puzzle_results (player, puzzle, change) VALUES (?, ?, ?)";
        run(db, sql, params![player.0, puzzle, progress.rate(puzzle_rating, is_solved)])?;
    }
    daily.into_iter().for_each(|day| progress.solve_daily(day));
    let sql = "INSERT INTO puzzle_progress (player, progress) VALUES (?, ?)
               ON CONFLICT (player) DO UPDATE SET progress = excluded.progress";
    run(db, sql, params![player.0, serde_json::to_string(&progress)?]).map(drop)
}
