//! Queries for a player's progress with puzzles.

use std::collections::HashSet;

use oxo_protocol::PlayerId;

use crate::domain::puzzles::Progress;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, json_column};

impl Reader<'_> {
    /// `None` if the player has tried no puzzle.
    pub(crate) fn puzzle_progress(self, player: PlayerId) -> StoreResult<Option<Progress>> {
        self.one("SELECT progress FROM puzzle_progress WHERE player = ?", params![player.0], |row| json_column(row, 0))
    }

    /// What a puzzle did to the player's puzzle rating, or `None` if it has not counted yet.
    pub(crate) fn puzzle_result(self, player: PlayerId, puzzle: &str) -> StoreResult<Option<i32>> {
        let sql = "SELECT change FROM puzzle_results WHERE player = ? AND puzzle = ?";
        self.one(sql, params![player.0, puzzle], |row| row.get(0))
    }

    /// The ids of the puzzles that have counted for the player.
    pub(crate) fn puzzles_tried(self, player: PlayerId) -> StoreResult<HashSet<String>> {
        let sql = "SELECT puzzle FROM puzzle_results WHERE player = ?";
        Ok(self.all(sql, params![player.0], |row| row.get(0))?.into_iter().collect())
    }
}
