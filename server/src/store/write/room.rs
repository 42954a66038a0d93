//! The statements of an append to a room's log.

use std::collections::BTreeMap;

use oxo_protocol::{GameId, Name, PlayerId, RoomId, Seq, Status};
use oxo_rules::{Seat, SeatSet};
use rusqlite::{Connection, params};

use super::result;
use crate::room::{Entry, Event, GameResult, Listing, Room, Shelf, Standing};
use crate::store::sql::{Found, Reader, require, run};
use crate::store::{Board, StoreError};
use crate::uptime::wall_ms;

/// Where the store keeps a room. With it a move needs no search, however many rooms there are.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct Hold {
    pub(in crate::store) position: i64,
}

/// New entries for a room's log, and what follows from them.
pub(crate) struct Append {
    room: RoomId,
    /// `None` for a new room.
    hold: Option<Hold>,
    /// The log's length before them. The append is refused if the store has another, so no game counts twice.
    pub expected: Seq,
    pub entries: Vec<Entry>,
    standing: Standing,
    /// Boxed, as a move has none.
    aftermath: Option<Box<Aftermath>>,
}

struct Aftermath {
    listing: Listing,
    is_spare: bool,
    result: Option<GameResult>,
    labels: Labels,
}

/// What is stored with a new room, outside its log.
#[derive(Clone, Default)]
pub(crate) struct Labels {
    /// By which a repeated request finds the room. A key that has been used is a conflict.
    pub keys: Vec<(PlayerId, String)>,
    /// The names of the seats at one screen, and who gave them.
    pub aliases: Option<(PlayerId, Vec<Option<Name>>)>,
}

impl Append {
    /// `room` has the entries applied already.
    pub(crate) fn new(room: &Room, hold: Hold, entries: Vec<Entry>) -> Self {
        Self { hold: Some(hold), ..Self::opening(room, entries, Labels::default()) }
    }

    /// The first entries of a new room.
    pub(crate) fn opening(room: &Room, entries: Vec<Entry>, labels: Labels) -> Self {
        let has = |is_it: fn(&Event) -> bool| entries.iter().any(|entry| is_it(&entry.event));
        let aftermath = (has(Event::bears_on_listing) || room.is_in_solitary_opening()).then(|| {
            let result = room.result().filter(|_| has(|event| matches!(event, Event::Ended { .. })));
            Box::new(Aftermath { listing: room.listing(), is_spare: room.is_spare(), result, labels })
        });
        let expected = Seq(room.seq().0 - entries.len() as u64);
        Self { room: room.id(), hold: None, expected, entries, standing: room.standing(), aftermath }
    }
}

pub(super) fn append(db: &Connection, append: &Append, counts_by_name: bool) -> Found<()> {
    let room = append.room;
    for (player, key) in append.aftermath.iter().flat_map(|it| &it.labels.keys) {
        require(Reader(db).room_by_key(*player, key)?.is_none())?;
    }
    let position = extend_log(db, append)?;
    let Some(Aftermath { listing, is_spare, result, labels }) = append.aftermath.as_deref() else { return Ok(()) };
    run(db, "UPDATE rooms SET ticking = NOT ticking WHERE position = ? AND ticking = (deadline IS NULL)", [position])?;
    label(db, room, labels)?;
    let game = list_game(db, room, listing, *is_spare)?;
    enter_players(db, game, listing, append.standing)?;
    match result {
        Some(result) if counts_by_name => result::count_by_name(db, room, result),
        Some(result) => result::count(db, game, listing.listed, result),
        None => Ok(()),
    }
}

pub(super) fn shelve(db: &Connection, game: GameId, shelf: Option<Shelf>) -> Found<()> {
    let sql = "UPDATE games SET shelf = ?1 WHERE room = ?2 AND number = ?3 AND shelf IS NOT ?1";
    run(db, sql, params![shelf.map(|it| it as u8), game.room.as_str(), game.number]).map(drop)
}

/// Stops a damaged room from being woken, listed in the lobby, or held against its players. Its log is left as it is.
pub(super) fn set_aside(db: &Connection, room: RoomId) -> Found<()> {
    [
        "UPDATE rooms SET deadline = NULL, ticking = FALSE, due = 0 WHERE id = ? AND (deadline IS NOT NULL OR due <> 0)",
        "UPDATE games SET shelf = NULL WHERE room = ? AND shelf IS NOT NULL",
        "UPDATE entries SET live = 0 WHERE live AND game IN (SELECT id FROM games WHERE room = ?)",
    ]
    .iter()
    .try_for_each(|sql| run(db, sql, [room.as_str()]).map(drop))
}

/// All that a move costs the store. Returns the room's position.
fn extend_log(db: &Connection, append: &Append) -> Found<i64> {
    let (room, mut seq) = (append.room.as_str(), append.expected.0);
    let (position, mut last_event) = match append.hold {
        Some(Hold { position }) => {
            let sql = "SELECT last_event FROM rooms WHERE position = ? AND id = ? AND seq = ?";
            let last_event = Reader(db).one(sql, params![position, room, seq], |row| Ok(row.get::<_, i64>(0)?))?;
            (position, Some(last_event.ok_or(StoreError::Conflict)?))
        }
        None => {
            let sql = "INSERT INTO rooms (id, seq, due, ticking) VALUES (?, 0, 0, FALSE) ON CONFLICT DO NOTHING";
            require(run(db, sql, [room])? == 1)?;
            (db.last_insert_rowid(), None)
        }
    };
    for entry in &append.entries {
        seq += 1;
        let sql = "INSERT INTO events (previous, room, seq, at, event) VALUES (?, ?, ?, ?, ?)";
        run(db, sql, params![last_event, room, seq, entry.at.0, serde_json::to_string(&entry.event)?])?;
        last_event = Some(db.last_insert_rowid());
    }
    let Standing { turn, due, deadline } = append.standing;
    let (turn, due, deadline) = (turn.map(Seat::index), due.bits(), deadline.map(|time| time.0));
    let sql = "UPDATE rooms SET seq = ?, last_event = ?, turn = ?, due = ?, deadline = ? WHERE position = ?";
    run(db, sql, params![seq, last_event, turn, due, deadline, position]).map(|_| position)
}

fn label(db: &Connection, room: RoomId, Labels { keys, aliases }: &Labels) -> Found<()> {
    for (player, key) in keys {
        run(db, "INSERT INTO room_keys (player, key, room) VALUES (?, ?, ?)", params![player.0, key, room.as_str()])?;
    }
    if let Some((player, names)) = aliases {
        let sql = "INSERT INTO aliases (room, player, names) VALUES (?, ?, ?)";
        run(db, sql, params![room.as_str(), player.0, serde_json::to_string(names)?])?;
    }
    Ok(())
}

/// Returns the game's position.
fn list_game(db: &Connection, room: RoomId, listing: &Listing, is_spare: bool) -> Found<i64> {
    // The offer that kept the game before this one live has been taken up.
    let sql = "UPDATE entries SET live = 0 WHERE game = (SELECT id FROM games WHERE room = ? AND number = ?)";
    run(db, sql, params![room.as_str(), listing.number - 1])?;
    let challenged = listing.challenged.filter(|_| listing.status() == Status::Waiting).map(|player| player.0);
    let (shelf, json) = (listing.shelf().map(|it| it as u8), serde_json::to_string(listing)?);
    let mut upsert = db.prepare_cached(
        "INSERT INTO games (room, number, shelf, appeal, challenged, listing, created_ms, spare_ms)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (room, number)
         DO UPDATE SET shelf = ?3, appeal = ?4, challenged = ?5, listing = ?6, spare_ms = ?8 RETURNING id",
    )?;
    let values = params![
        room.as_str(),
        listing.number,
        shelf,
        appeal(db, listing)?,
        challenged,
        json,
        wall_ms(),
        is_spare.then(wall_ms)
    ];
    Ok(upsert.query_row(values, |row| row.get(0))?)
}

/// The weakest player's rating. Unrated games come after all of those, the larger boards first.
fn appeal(db: &Connection, listing: &Listing) -> Found<i32> {
    let Some(preset) = listing.rated_on().filter(|_| listing.shelf() == Some(Shelf::Live)) else {
        return Ok(listing.size.into());
    };
    listing.seats.iter().flatten().try_fold(i32::MAX, |least, sitter| {
        Ok(least.min(Reader(db).standing(sitter.player, Board::Rated(preset))?.strength.shown().rating))
    })
}

fn enter_players(db: &Connection, game: i64, listing: &Listing, standing: Standing) -> Found<()> {
    run(db, "DELETE FROM entries WHERE game = ?", [game])?;
    if listing.is_void() {
        return Ok(());
    }
    let mut players = BTreeMap::<PlayerId, SeatSet>::new();
    for (seat, sitter) in Seat::all().zip(&listing.seats).filter_map(|(seat, it)| Some((seat, it.as_ref()?))) {
        let seats = players.entry(sitter.player).or_default();
        *seats = *seats | seat;
    }
    let finished = listing.status() == Status::Finished;
    let (live, listed) = (!finished || !standing.due.is_empty(), listing.listed && listing.status() != Status::Waiting);
    for (player, seats) in players {
        let sql = "INSERT INTO entries (game, player, seats, finished, live, listed, contest) VALUES (?,?,?,?,?,?,?)";
        run(db, sql, params![game, player.0, seats.bits(), finished, live, listed, listing.is_contest()])?;
    }
    Ok(())
}
