//! Reading rooms and games from the store, which needs no actor.

use oxo_protocol::{ErrorCode, Export, Exported, GameId, GamePage, Games, Name, PlayerId, Refusal, RoomId, State};

use crate::domain::room::{Entry, Event, Room};
use crate::players::Players;
use crate::query;
use crate::rooms::actor::LoadedRoom;
use crate::store::{Fence, Reader, Store, StoreError};

/// A room, where it is kept, and the names of its seats at one screen.
type Stored = (Room, Fence, Vec<Option<Name>>);

pub(crate) fn no_such_room(room: RoomId) -> Refusal {
    Refusal::new(ErrorCode::NoSuchRoom, format!("There is no room {room}.")).in_room(room, None)
}

/// The room as it stands, for its actor.
pub(crate) async fn load(store: &Store, players: &Players, room: RoomId) -> Result<LoadedRoom, Refusal> {
    let game = GameId { room, number: None };
    seat(store, players, game, store.read(move |db| read(db, game)).await?).await
}

fn read(db: Reader<'_>, game: GameId) -> Result<Option<Stored>, StoreError> {
    let Some((fence, log)) = db.log(game.room)? else { return Ok(None) };
    let room = Room::replay(game.room, until_after(&log, game.number))?;
    room.map(|room| Ok((room, fence, db.aliases(game.room)?))).transpose()
}

async fn seat(store: &Store, players: &Players, game: GameId, found: Option<Stored>) -> Result<LoadedRoom, Refusal> {
    let (room, fence, aliases) = found.ok_or(no_such_room(game.room))?;
    if let Some(number) = game.number.filter(|&number| number != room.game_number()) {
        return Err(Refusal::new(ErrorCode::NoSuchRoom, format!("Room {} has no game {number}.", game.room)));
    }
    let mut roster = players.roster(store, room.players()).await?;
    roster.aliases = aliases;
    Ok(LoadedRoom { room, roster, fence })
}

fn until_after(log: &[Entry], game: Option<u32>) -> &[Entry] {
    let mut starts = log.iter().enumerate().filter(|(_, entry)| matches!(entry.event, Event::Started { .. }));
    game.and_then(|game| starts.nth(game as usize)).map_or(log, |(next_start, _)| &log[..next_start])
}

/// The room as it stood when `game` ended, or as it stands now.
pub(crate) async fn state_of(
    store: &Store,
    players: &Players,
    game: GameId,
    viewer: Option<PlayerId>,
) -> Result<State, Refusal> {
    let read = move |db: Reader<'_>| Ok::<_, StoreError>((read(db, game)?, db.room_uptime(game.room)?));
    let (found, time) = store.query(read).await?;
    let LoadedRoom { room, roster, .. } = seat(store, players, game, found).await?;
    Ok(room.state(viewer, &roster, time.unwrap_or_else(|| store.clock.now())))
}

/// A page of the player's own games, whole. One that is damaged does not cost the rest.
pub(crate) async fn export(
    store: &Store,
    players: &Players,
    player: PlayerId,
    request: Export,
) -> Result<Exported, Refusal> {
    let mut games = Games::default();
    games.cursor = request.cursor;
    let GamePage { games, next, .. } = store.query(move |db| query::games(db, Some(player), games)).await?;
    let mut records = Vec::new();
    for summary in games {
        match state_of(store, players, summary.game, Some(player)).await {
            Err(refusal) if refusal.code == ErrorCode::Damaged => {}
            record => records.push(record?),
        }
    }
    Ok(Exported::new(records, next))
}
