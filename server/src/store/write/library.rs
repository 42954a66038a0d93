//! Writes to a player's library of saved games.

use oxo_protocol::{LibrarySize, PlayerId, SavedGame};

use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, conflict_unless, run};

/// Adds some games and deletes others, all or none. It is a conflict if the library would grow past `quota`.
pub(crate) struct LibraryChange {
    pub player: PlayerId,
    /// Each game with its record. No two have the same id, and one that the library has is left as it is, unless it
    /// is also in `delete`.
    pub add: Vec<(SavedGame, String)>,
    /// The ids of the games to delete. No two are the same.
    pub delete: Vec<String>,
    pub quota: LibrarySize,
}

pub(super) fn change(db: &Connection, LibraryChange { player, add, delete, quota }: &LibraryChange) -> StoreResult<()> {
    let before = Reader(db).library_size(*player)?;
    let bytes_of = |id: &str| {
        let sql = "SELECT bytes FROM saved_games WHERE player = ? AND id = ?";
        Reader(db).one(sql, params![player.0, id], |row| row.get::<u64>(0))
    };
    let (mut size, mut new) = (before, Vec::new());
    for id in delete {
        if let Some(bytes) = bytes_of(id)? {
            size = LibrarySize::new(size.games.saturating_sub(1), size.bytes.saturating_sub(bytes));
        }
    }
    for (game, record) in add {
        if delete.contains(&game.saved) || bytes_of(&game.saved)?.is_none() {
            size = LibrarySize::new(size.games + 1, size.bytes + record.len() as u64);
            new.push((game, record));
        }
    }
    // A library may be over a quota that the operator has lowered, and may then still shrink.
    conflict_unless(size.games <= quota.games.max(before.games) && size.bytes <= quota.bytes.max(before.bytes))?;

    for id in delete {
        run(db, "DELETE FROM saved_games WHERE player = ? AND id = ?", params![player.0, id])?;
    }
    for (game, record) in new {
        let sql = "INSERT INTO saved_games (player, id, bytes, summary, record) VALUES (?, ?, ?, ?, ?)";
        run(db, sql, params![player.0, game.saved, record.len(), serde_json::to_string(game)?, record])?;
    }
    let sql = "INSERT INTO libraries (player, games, bytes) VALUES (?, ?, ?)
               ON CONFLICT (player) DO UPDATE SET games = excluded.games, bytes = excluded.bytes";
    run(db, sql, params![player.0, size.games, size.bytes]).map(drop)
}

/// Deletes the player's whole library.
pub(super) fn erase(db: &Connection, player: PlayerId) -> StoreResult<()> {
    run(db, "DELETE FROM saved_games WHERE player = ?", params![player.0])?;
    run(db, "DELETE FROM libraries WHERE player = ?", params![player.0]).map(drop)
}
