//! Reading rooms and games from the store, which needs no actor.

use oxo_protocol::limits::{PAGE_DEFAULT, PAGE_MAX};
use oxo_protocol::{ErrorCode, GameId, GamePage, GameSummary, Games, PlayerId, Refusal, RoomId, State, Status};
use oxo_rules::Seat;

use crate::app::App;
use crate::players::Roster;
use crate::room::{Entry, Event, Names, Room};
use crate::store::{ListedGame, StoreError};

/// A room, and the players in its seats.
pub(crate) struct Table {
    pub room: Room,
    pub roster: Roster,
}

pub(crate) fn no_such_room(room: RoomId) -> Refusal {
    Refusal::new(ErrorCode::NoSuchRoom, format!("There is no room {room}.")).in_room(room, None)
}

/// The room as it stood when `game` ended, or as it stands now.
pub(crate) async fn load(app: &App, game: GameId) -> Result<Table, Refusal> {
    let replay = move |log: Vec<Entry>| Ok(Room::replay(game.room, until_after(&log, game.number))?);
    let room = app.store.read(move |db| db.log(game.room).and_then(replay)).await?.ok_or(no_such_room(game.room))?;
    if let Some(number) = game.number.filter(|&number| number != room.game_number()) {
        return Err(Refusal::new(ErrorCode::NoSuchRoom, format!("Room {} has no game {number}.", game.room)));
    }
    let roster = app.players.roster(&app.store, room.sitters().map(|(_, sitter)| sitter.player).collect()).await?;
    Ok(Table { room, roster })
}

fn until_after(log: &[Entry], game: Option<u32>) -> &[Entry] {
    let mut starts = log.iter().enumerate().filter(|(_, entry)| matches!(entry.event, Event::Started { .. }));
    game.and_then(|game| starts.nth(game as usize)).map_or(log, |(next_start, _)| &log[..next_start])
}

pub(crate) async fn state_of(app: &App, game: GameId, viewer: Option<PlayerId>) -> Result<State, Refusal> {
    let Table { room, roster } = load(app, game).await?;
    Ok(room.state(viewer, &roster, app.now()))
}

pub(crate) async fn list_games(app: &App, asker: PlayerId, request: Games) -> Result<GamePage, Refusal> {
    let bad_cursor = |_| Refusal::new(ErrorCode::BadMessage, "Field `cursor` must be the `next` of an earlier page.");
    let before = request.cursor.map_or(Ok(i64::MAX), |cursor| cursor.parse()).map_err(bad_cursor)?;
    let limit = request.limit.unwrap_or(PAGE_DEFAULT).clamp(1, PAGE_MAX);
    let mut found = app.store.read(move |db| db.games(asker, request.filter, before, limit + 1)).await?;
    let has_more = found.len() > limit as usize;
    found.truncate(limit as usize);
    let next = found.last().filter(|_| has_more).map(|last| last.position.to_string());
    let mut games = Vec::new();
    for game in found {
        games.push(summarize(app, asker, game).await?);
    }
    Ok(GamePage { games, next })
}

async fn summarize(app: &App, asker: PlayerId, game: ListedGame) -> Result<GameSummary, StoreError> {
    let ListedGame { room, listing, turn, created_ms, .. } = game;
    let roster = app.players.roster(&app.store, listing.seats.iter().flatten().map(|it| it.player).collect()).await?;
    let is_askers = |seat: &Seat| matches!(listing.seats.get(seat.index()), Some(Some(it)) if it.player == asker);
    let (winner, reason) = listing.result().unzip();
    Ok(GameSummary {
        game: GameId { room, number: Some(listing.number) },
        status: listing.status(),
        size: listing.size,
        k: listing.k,
        seats: listing.seats.iter().map(|seat| seat.as_ref().map(|sitter| roster.occupant(sitter))).collect(),
        you: Seat::all().filter(is_askers).collect(),
        turn: turn.filter(|_| listing.status() != Status::Finished),
        winner: winner.flatten(),
        reason,
        created_ms,
    })
}
