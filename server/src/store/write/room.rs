//! Writes to a room: an append to its log, and the projections that are updated in the same transaction.
//!
//! In the table `games`, the column `shelf` holds the game's [`LobbyList`], `appeal` its [`featured_score`], and
//! `spare_ms` the time since which its room has been disposable.

use std::collections::BTreeMap;

use oxo_protocol::{GameId, PlayerId, RoomId, Status};
use oxo_rules::{Seat, SeatSet};

use super::{computer, result};
use crate::common::uptime::wall_ms;
use crate::domain::room::{Listing, LobbyList};
use crate::store::Ranking;
use crate::store::compression::compress_object;
use crate::store::error::StoreResult;
use crate::store::log::{self, Append, Change, Projections, RoomMetadata};
use crate::store::sql::param::params;
use crate::store::sql::{Connection, Reader, conflict_unless, run};

pub(super) fn append(db: &Connection, append: &Append, counts_by_name: bool) -> StoreResult<()> {
    let room = append.room;
    for (player, key) in append.projections.iter().flat_map(|it| &it.metadata.keys) {
        conflict_unless(Reader(db).room_by_key(*player, key)?.is_none())?;
    }
    let row_id = log::append(db, append)?;
    let Some(projections) = append.projections.as_deref() else { return Ok(()) };
    let Projections { change, listing, result, snapshot, metadata, .. } = projections;
    let is_live = listing.status() != Status::Finished || !append.waiting_for.due.is_empty();
    if *change == Change::Rematch {
        return set_live(db, room, listing.number, is_live);
    }
    insert_metadata(db, room, metadata)?;
    snapshot.iter().try_for_each(|snapshot| log::insert_snapshot(db, row_id, snapshot, None))?;
    if *change == Change::Players && listing.number > 1 {
        // The offer of a rematch that kept the previous game live has been accepted.
        set_live(db, room, listing.number - 1, false)?;
    }
    let game = upsert_game(db, room, projections)?;
    store_game_players(db, game, projections, is_live)?;
    result.iter().try_for_each(|result| computer::record(db, listing, result))?;
    match result {
        Some(result) if counts_by_name => result::record_by_name(db, room, result),
        Some(result) => result::record(db, game, listing.listed, result),
        None => Ok(()),
    }
}

pub(super) fn set_lobby_list(db: &Connection, game: GameId, lobby_list: Option<LobbyList>) -> StoreResult<()> {
    let sql = "UPDATE games SET shelf = ?1 WHERE room = ?2 AND number = ?3 AND shelf IS DISTINCT FROM ?1";
    run(db, sql, params![lobby_list.map(|it| it as u8), game.room.as_str(), game.number]).map(drop)
}

/// Keeps a damaged room from being loaded for a deadline, shown in the lobby, or counted among its players' active
/// games. Its log is left as it is.
pub(super) fn mark_damaged(db: &Connection, room: RoomId) -> StoreResult<()> {
    [
        "UPDATE rooms SET deadline = NULL, ticking = FALSE, due = 0 WHERE id = ? AND (deadline IS NOT NULL OR due <> 0)",
        "UPDATE games SET shelf = NULL WHERE room = ? AND shelf IS NOT NULL",
        "UPDATE game_players SET live = FALSE WHERE live AND game IN (SELECT id FROM games WHERE room = ?)",
    ]
    .iter()
    .try_for_each(|sql| run(db, sql, params![room.as_str()]).map(drop))
}

fn insert_metadata(db: &Connection, room: RoomId, RoomMetadata { keys, aliases }: &RoomMetadata) -> StoreResult<()> {
    for (player, key) in keys {
        run(db, "INSERT INTO room_keys (player, key, room) VALUES (?, ?, ?)", params![player.0, key, room.as_str()])?;
    }
    if let Some((player, names)) = aliases {
        let sql = "INSERT INTO aliases (room, player, names) VALUES (?, ?, ?)";
        run(db, sql, params![room.as_str(), player.0, serde_json::to_string(names)?])?;
    }
    Ok(())
}

/// Inserts or updates the game's row in `games`, and returns its id.
fn upsert_game(db: &Connection, room: RoomId, projections: &Projections) -> StoreResult<i64> {
    let Projections { listing, is_compressed, is_disposable, .. } = projections;
    let challenged = listing.challenged.filter(|_| listing.status() == Status::Waiting).map(|player| player.0);
    let (lobby_list, json) = (listing.lobby_list().map(|it| it as u8), serde_json::to_string(listing)?);
    let sql = "INSERT INTO games (room, number, shelf, appeal, challenged, listing, created_ms, changed_ms, spare_ms)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8) ON CONFLICT (room, number)
         DO UPDATE SET shelf = ?3, appeal = ?4, challenged = ?5, listing = ?6, changed_ms = ?7, spare_ms = ?8 RETURNING id";
    let values = params![
        room.as_str(),
        listing.number,
        lobby_list,
        featured_score(db, listing)?,
        challenged,
        if *is_compressed { compress_object(&json) } else { json },
        wall_ms(),
        is_disposable.then(wall_ms)
    ];
    Ok(Reader(db).one(sql, values, |row| row.get(0))?.expect("an upsert has a row"))
}

/// The lobby features the live game with the highest score. A rated game scores its weakest player's rating. An unrated
/// game scores its board size, which puts it below the rated ones, with larger boards first.
fn featured_score(db: &Connection, listing: &Listing) -> StoreResult<i32> {
    let Some(preset) = listing.rated_on().filter(|_| listing.lobby_list() == Some(LobbyList::Live)) else {
        return Ok(listing.size.into());
    };
    listing.seats.iter().flatten().try_fold(i32::MAX, |least, holder| {
        Ok(least.min(Reader(db).standing(holder.player, Ranking::Rated(preset))?.strength.to_wire().rating))
    })
}

/// Stores the game's rows in `game_players`, from which each player's lists and reminders are read. `live` marks a
/// game that is unfinished or has a rematch on offer, and `contest` one that [is competitive](Listing::is_competitive).
fn store_game_players(db: &Connection, game: i64, projections: &Projections, live: bool) -> StoreResult<()> {
    let Projections { change, listing, .. } = projections;
    let (finished, contest) = (listing.status() == Status::Finished, listing.is_competitive());
    let listed = listing.listed && listing.status() != Status::Waiting;
    if *change != Change::Players && !listing.is_void() {
        let sql = "UPDATE game_players SET finished = ?, live = ?, listed = ?, contest = ? WHERE game = ?";
        return run(db, sql, params![finished, live, listed, contest, game]).map(drop);
    }
    run(db, "DELETE FROM game_players WHERE game = ?", params![game])?;
    if listing.is_void() {
        return Ok(());
    }
    let mut players = BTreeMap::<PlayerId, SeatSet>::new();
    for (seat, holder) in Seat::all().zip(&listing.seats).filter_map(|(seat, it)| Some((seat, it.as_ref()?))) {
        let seats = players.entry(holder.player).or_default();
        *seats = *seats | seat;
    }
    for (player, seats) in players {
        let sql =
            "INSERT INTO game_players (game, player, seats, finished, live, listed, contest) VALUES (?,?,?,?,?,?,?)";
        run(db, sql, params![game, player.0, seats.bits(), finished, live, listed, contest])?;
    }
    Ok(())
}

fn set_live(db: &Connection, room: RoomId, number: u32, live: bool) -> StoreResult<()> {
    let sql = "UPDATE game_players SET live = ? WHERE game = (SELECT id FROM games WHERE room = ? AND number = ?)";
    run(db, sql, params![live, room.as_str(), number]).map(drop)
}
