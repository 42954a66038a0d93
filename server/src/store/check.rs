//! The consistency check of a database: it replays every log by the rules, and compares the outcome with the stored
//! projections.

use oxo_protocol::{GameId, RoomId, TournamentId};

use super::error::StoreResult;
use super::log::LogSpan;
use super::sql::param::params;
use super::sql::{Connection, Reader, Transaction, text_column};
use super::{Database, OpenError, StoreError, postgres, sqlite};
use crate::domain::room::{Event, Room};
use crate::domain::tournament::Tournament;

/// What [`check`] found.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// How many games were replayed.
    pub games: u64,
    /// How many tournaments were replayed.
    pub tournaments: u64,
    /// One sentence for each problem found.
    pub faults: Vec<String>,
}

/// Checks a whole database. It changes nothing, so it may run while a server is using the database. This call blocks.
///
/// `progress` is called with the number of rooms checked so far and their total.
pub fn check(database: &Database, progress: impl FnMut(u64, u64)) -> Result<Findings, OpenError> {
    let db = match database {
        Database::Sqlite(path) => Connection::Sqlite(sqlite::open_to_inspect(path)?),
        Database::Postgres(url) => postgres::open_to_inspect(url)?,
    };
    let findings = Transaction::for_reading(&db).and_then(|snapshot| check_all(Reader(snapshot.0), progress));
    findings.map_err(|error| OpenError::of(database, error))
}

fn check_all(db: Reader<'_>, mut progress: impl FnMut(u64, u64)) -> StoreResult<Findings> {
    let mut findings = Findings::default();
    if let Connection::Sqlite(_) = db.0 {
        let structure = db.all("PRAGMA integrity_check", params![], |row| row.get::<String>(0))?;
        findings.faults.extend(structure.into_iter().filter(|line| line != "ok").map(|line| format!("SQLite: {line}")));
    }

    let rooms = db.all("SELECT id FROM rooms ORDER BY position", params![], |row| text_column::<RoomId>(row, 0))?;
    let has_snapshots = db.has_table("snapshots")?;
    for (done, &room) in (0..).zip(&rooms) {
        match check_room(db, room, has_snapshots) {
            Ok(games) => findings.games += u64::from(games),
            Err(error) => findings.faults.push(format!("room {room}: {error}")),
        }
        progress(done + 1, rooms.len() as u64);
    }
    for (id, seq) in
        db.all("SELECT id, seq FROM tournaments", params![], |row| Ok((text_column(row, 0)?, row.get(1)?)))?
    {
        match check_tournament(db, id, seq) {
            Ok(()) => findings.tournaments += 1,
            Err(error) => findings.faults.push(format!("tournament {id}: {error}")),
        }
    }
    Ok(findings)
}

/// Returns the number of games in the room.
fn check_room(db: Reader<'_>, id: RoomId, has_snapshots: bool) -> StoreResult<u32> {
    let Some(LogSpan { fence, entries: log, .. }) = db.log(id)? else { return Ok(0) };
    let Some(mut room) = Room::replay(id, log.first())? else { return Ok(0) };
    for entry in &log[1..] {
        if matches!(entry.event, Event::Started { .. }) && room.listing().result().is_some() {
            check_game(db, &room)?;
        }
        room.apply(entry)?;
        if let Some(replayed) = room.snapshot().filter(|_| has_snapshots) {
            // A game that the first release started has none.
            let stored = db.snapshot_up_to(fence, replayed.game)?.filter(|stored| stored.game == replayed.game);
            let fault = || format!("the snapshot of game {} is not what its log gives", replayed.game);
            require(stored.is_none_or(|stored| stored == replayed), fault)?;
        }
    }
    check_game(db, &room).map(|()| room.game_number())
}

fn check_game(db: Reader<'_>, room: &Room) -> StoreResult<()> {
    let number = room.game_number();
    let listed = db.game(GameId { room: room.id(), number: Some(number) })?.map(|game| game.listing);
    require(room.result_matches_board(), || format!("the result of game {number} is not the one on its board"))?;
    require(listed == Some(room.listing()), || format!("the lists do not show game {number} as it was played"))
}

fn check_tournament(db: Reader<'_>, id: TournamentId, seq: u64) -> StoreResult<()> {
    let found = Tournament::replay(id, &db.tournament_log(id)?)?.map_or(0, |tournament| tournament.seq());
    require(found == seq, || format!("it has {found} of its {seq} events"))
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> StoreResult<()> {
    holds.then_some(()).ok_or_else(|| StoreError::Unreadable(fault()))
}
