//! Deletes rooms, tournaments and guests that were never really used, and rooms whose games are too old to keep. Each is
//! checked again inside the transaction, because it may have been used since the sweep found it.
//!
//! For a room or a tournament, the column `spare_ms` holds the wall-clock time since which it has been unused. It is
//! null for one that must be kept.

use oxo_protocol::{PlayerId, RoomId, TournamentId};

use super::player::mark_seen;
use crate::common::uptime::wall_ms;
use crate::store::error::StoreResult;
use crate::store::log;
use crate::store::sql::param::{Param, params};
use crate::store::sql::{Connection, Reader, run};

/// Something that is deleted if it stays unused.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Expirable {
    Room(RoomId),
    Tournament(TournamentId),
    Guest(PlayerId),
}

/// Deletes `what` with all its rows, provided that it has been unused since before `before_ms`.
pub(super) fn expire(db: &Connection, what: Expirable, before_ms: i64) -> StoreResult<()> {
    let is_idle = |sql, id: &dyn Param| Reader(db).exists(sql, params![id, before_ms]);
    let delete =
        |statements: &[&str], id: &dyn Param| statements.iter().try_for_each(|sql| run(db, sql, params![id]).map(drop));
    match what {
        Expirable::Room(room) if is_idle("SELECT 1 FROM games WHERE room = ? AND spare_ms < ?", &room.as_str())? => {
            delete_room(db, room)
        }
        Expirable::Tournament(id) if has_previous_run(db, id)? => touch(db, what),
        Expirable::Tournament(id)
            if is_idle("SELECT 1 FROM tournaments WHERE id = ? AND spare_ms < ?", &id.as_str())? =>
        {
            delete(
                &[
                    "DELETE FROM tournament_members WHERE tournament = (SELECT position FROM tournaments WHERE id = ?)",
                    "DELETE FROM tournament_events WHERE tournament = ?",
                    "DELETE FROM tournaments WHERE id = ?",
                ],
                &id.as_str(),
            )
        }
        // Marking the guest as seen postpones the next check by a whole expiry period. They are checked again then,
        // because what keeps them may be an invitation that has expired in the meantime.
        Expirable::Guest(player) if must_be_kept(db, player)? => mark_seen(db, player).map(drop),
        Expirable::Guest(player) if is_idle("SELECT 1 FROM players WHERE id = ? AND seen_ms < ?", &player.0)? => {
            delete(
                &[
                    "DELETE FROM tokens WHERE player = ?",
                    "DELETE FROM claims WHERE player = ?",
                    "DELETE FROM chat_lines WHERE player = ?",
                    "DELETE FROM libraries WHERE player = ?",
                    "DELETE FROM players WHERE id = ?",
                ],
                &player.0,
            )
        }
        Expirable::Room(_) | Expirable::Tournament(_) | Expirable::Guest(_) => Ok(()),
    }
}

/// Deletes a room with all its games, provided that the last of them ended before `before_ms`.
pub(super) fn expire_games(db: &Connection, room: RoomId, before_ms: i64) -> StoreResult<()> {
    if Reader(db).has_finished_before(room, before_ms)? { delete_room(db, room) } else { Ok(()) }
}

fn delete_room(db: &Connection, room: RoomId) -> StoreResult<()> {
    log::delete(db, room)?;
    [
        // A rating stays in its player's history. SQLite may give the game's id to another, so it gets one that none has.
        "UPDATE ratings SET game = -id WHERE game IN (SELECT id FROM games WHERE room = ?)",
        "DELETE FROM game_players WHERE game IN (SELECT id FROM games WHERE room = ?)",
        "DELETE FROM games WHERE room = ?",
        "DELETE FROM chat_lines WHERE room = ?",
        "DELETE FROM aliases WHERE room = ?",
        "DELETE FROM room_keys WHERE room = ?",
        "DELETE FROM rooms WHERE id = ?",
    ]
    .iter()
    .try_for_each(|sql| run(db, sql, params![room.as_str()]).map(drop))
}

pub(super) fn touch(db: &Connection, what: Expirable) -> StoreResult<()> {
    let (sql, id) = match &what {
        Expirable::Room(room) => {
            ("UPDATE games SET spare_ms = ? WHERE room = ? AND spare_ms IS NOT NULL", room.as_str())
        }
        Expirable::Tournament(id) => {
            ("UPDATE tournaments SET spare_ms = ? WHERE id = ? AND spare_ms IS NOT NULL", id.as_str())
        }
        Expirable::Guest(player) => return mark_seen(db, *player).map(drop),
    };
    run(db, sql, params![wall_ms(), id]).map(drop)
}

/// Whether the tournament repeats an earlier one that still exists. That one links to it, so it must not be deleted.
fn has_previous_run(db: &Connection, id: TournamentId) -> StoreResult<bool> {
    let sql =
        "SELECT 1 FROM tournaments AS run JOIN tournaments AS earlier ON earlier.id = run.earlier WHERE run.id = ?";
    Reader(db).exists(sql, params![id.as_str()])
}

/// Whether the player has a game, a result, a saved game, a tournament, a challenge, a password or a puzzle rating, is
/// banned, or is a computer opponent.
fn must_be_kept(db: &Connection, player: PlayerId) -> StoreResult<bool> {
    let sql = "SELECT 1 FROM game_players WHERE player = ?1
               UNION ALL SELECT 1 FROM tournament_members WHERE player = ?1
               UNION ALL SELECT 1 FROM standings WHERE player = ?1
               UNION ALL SELECT 1 FROM rivalries WHERE player = ?1
               UNION ALL SELECT 1 FROM computer_results WHERE player = ?1
               UNION ALL SELECT 1 FROM saved_games WHERE player = ?1
               UNION ALL SELECT 1 FROM passwords WHERE player = ?1
               UNION ALL SELECT 1 FROM puzzle_progress WHERE player = ?1
               UNION ALL SELECT 1 FROM games WHERE challenged = ?1
               UNION ALL SELECT 1 FROM players WHERE id = ?1 AND (banned OR level IS NOT NULL)";
    Reader(db).exists(sql, params![player.0])
}
