//! The statements of an append.

use std::collections::BTreeMap;

use oxo_protocol::{PlayerId, RoomId, Seq, Status};
use oxo_rules::{Seat, SeatSet};
use rusqlite::{Connection, params};

use super::{Append, StoreError};
use crate::room::{Listing, Standing};
use crate::uptime::wall_ms;

pub(super) fn append(db: &Connection, append: &Append) -> Result<(), StoreError> {
    advance_room(db, append)?;
    let mut insert = db.prepare_cached("INSERT INTO events (room, seq, at, event) VALUES (?, ?, ?, ?)")?;
    for (seq, entry) in (append.expected.0 + 1..).zip(&append.entries) {
        insert.execute(params![append.room.as_str(), seq, entry.at.0, serde_json::to_string(&entry.event)?])?;
    }
    append.listing.as_ref().map_or(Ok(()), |listing| list_game(db, append.room, listing, append.standing))
}

fn advance_room(db: &Connection, append: &Append) -> Result<(), StoreError> {
    let (room, seq) = (append.room.as_str(), append.expected.0 + append.entries.len() as u64);
    let Standing { turn, due, deadline } = append.standing;
    let (turn, due, deadline) = (turn.map(Seat::index), due.bits(), deadline.map(|time| time.0));
    let rows = if append.expected == Seq::default() {
        let (creator, key) = append.key.as_ref().map(|(creator, key)| (creator.0, key)).unzip();
        db.prepare_cached(
            "INSERT INTO rooms (id, seq, turn, due, deadline, creator, create_key) VALUES (?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO NOTHING",
        )?
        .execute(params![room, seq, turn, due, deadline, creator, key])?
    } else {
        db.prepare_cached("UPDATE rooms SET seq = ?, turn = ?, due = ?, deadline = ? WHERE id = ? AND seq = ?")?
            .execute(params![seq, turn, due, deadline, room, append.expected.0])?
    };
    if rows == 1 { Ok(()) } else { Err(StoreError::Conflict) }
}

fn list_game(db: &Connection, room: RoomId, listing: &Listing, standing: Standing) -> Result<(), StoreError> {
    let finished = listing.status() == Status::Finished;
    let on_show = listing.listed && !finished && !listing.is_void();
    let game: i64 = db
        .prepare_cached(
            "INSERT INTO games (room, number, on_show, listing, created_ms) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT (room, number) DO UPDATE SET on_show = ?3, listing = ?4 RETURNING id",
        )?
        .query_row(
            params![room.as_str(), listing.number, on_show, serde_json::to_string(listing)?, wall_ms()],
            |row| row.get(0),
        )?;
    db.prepare_cached("DELETE FROM entries WHERE game = ?")?.execute([game])?;
    // The offer that kept the game before this one live has been taken up.
    db.prepare_cached("UPDATE entries SET live = 0 WHERE game = (SELECT id FROM games WHERE room = ? AND number = ?)")?
        .execute(params![room.as_str(), listing.number - 1])?;
    if listing.is_void() {
        return Ok(());
    }
    let mut players = BTreeMap::<PlayerId, SeatSet>::new();
    for (seat, sitter) in Seat::all().zip(&listing.seats).filter_map(|(seat, it)| Some((seat, it.as_ref()?))) {
        let seats = players.entry(sitter.player).or_default();
        *seats = *seats | seat;
    }
    let live = !finished || !standing.due.is_empty();
    let mut insert =
        db.prepare_cached("INSERT INTO entries (game, player, seats, finished, live) VALUES (?,?,?,?,?)")?;
    for (player, seats) in players {
        insert.execute(params![game, player.0, seats.bits(), finished, live])?;
    }
    Ok(())
}
