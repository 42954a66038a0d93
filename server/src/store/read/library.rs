//! Queries for a player's library of saved games.

use oxo_protocol::{LibrarySize, PlayerId, SavedGame};

use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, json_column};

impl Reader<'_> {
    /// Up to `limit` saved games with a position below `before`, newest first, each with its position.
    pub(crate) fn saved_games(self, player: PlayerId, before: i64, limit: u32) -> StoreResult<Vec<(i64, SavedGame)>> {
        let sql = "SELECT position, summary FROM saved_games INDEXED BY saved_games_by_player
                   WHERE player = ? AND position < ? ORDER BY position DESC LIMIT ?";
        self.all(sql, params![player.0, before, limit], |row| Ok((row.get(0)?, json_column(row, 1)?)))
    }

    /// A saved game, as a file in oxo's JSON format.
    pub(crate) fn saved_record(self, player: PlayerId, id: &str) -> StoreResult<Option<String>> {
        self.one("SELECT record FROM saved_games WHERE player = ? AND id = ?", params![player.0, id], |row| row.get(0))
    }

    pub(crate) fn library_size(self, player: PlayerId) -> StoreResult<LibrarySize> {
        let sql = "SELECT games, bytes FROM libraries WHERE player = ?";
        Ok(self.one(sql, params![player.0], |row| Ok(LibrarySize::new(row.get(0)?, row.get(1)?)))?.unwrap_or_default())
    }
}
