//! Rebuilds a room from its event log: for the room's actor, for a replay, and for an export.

use oxo_protocol::{
    ChatLine, ErrorCode, Export, Exported, GameId, GamePage, Games, Name, PlayerId, Refusal, Reply, RoomId, State,
};

use super::Queries;
use super::games::list_games;
use super::library::EXPORT_PREFIX;
use crate::domain::room::Room;
use crate::players::{Players, Roster};
use crate::store::{Backfill, Fence, LogSpan, Reader, Store, StoreError};

/// A room's state, with its players and the fence that the store checks on each append.
pub(crate) struct LoadedRoom {
    pub room: Room,
    pub roster: Roster,
    pub fence: Fence,
}

/// A room as it is read in one transaction, before its players are loaded.
struct StoredRoom {
    room: Room,
    fence: Fence,
    aliases: Vec<Option<Name>>,
    /// The snapshots that would have made this read a short one.
    backfill: Option<Backfill>,
}

/// The room as it stands now and its chat, for its actor. Players are waiting, so this does not use the connections for lists.
pub(crate) async fn load_room(
    store: &Store,
    players: &Players,
    room: RoomId,
) -> Result<(LoadedRoom, Vec<ChatLine>), Refusal> {
    let game = GameId { room, number: None };
    let (stored, chat) = store.read_for_play(move |db| Ok((replay(db, game)?, db.chat(room)?))).await?;
    let mut loaded = load_players(store, players, game, stored).await?;
    // A node hears of a changed or erased name only for the players that it has cached. An author may have
    // expired since the read, which must not keep the room from loading.
    for line in &chat {
        players.load(store, line.who.player).await.iter().for_each(|author| loaded.roster.add(author));
    }
    Ok((loaded, chat))
}

impl Queries {
    /// The room's state as it stood when `game` ended, or as it stands now if the game is still on.
    pub(crate) async fn game_state(&self, asker: Option<PlayerId>, game: GameId) -> Result<State, Refusal> {
        let read = move |db: Reader<'_>| Ok::<_, StoreError>((replay(db, game)?, db.room_uptime(game.room)?));
        let (stored, uptime) = self.store.read_for_lists(read).await?;
        let LoadedRoom { room, roster, .. } = load_players(&self.store, &self.players, game, stored).await?;
        Ok(room.record(asker, &roster, uptime.unwrap_or_else(|| self.store.clock.now())))
    }

    /// One page of the player's own games, with all their moves, and then of their library. A damaged game is left out.
    pub(crate) async fn export(&self, player: PlayerId, request: Export) -> Result<Reply, Refusal> {
        if let Some(cursor) = request.cursor.as_deref().and_then(|it| it.strip_prefix(EXPORT_PREFIX)) {
            return self.export_library(player, cursor).await;
        }
        let mut page = Games::default();
        page.cursor = request.cursor;
        let GamePage { games, next, .. } =
            self.store.read_for_lists(move |db| list_games(db, Some(player), page)).await?;
        let mut records = Vec::new();
        for summary in games {
            match self.game_state(Some(player), summary.game).await {
                Err(refusal) if refusal.code == ErrorCode::Damaged => {}
                record => records.push(record?),
            }
        }
        let library = self.store.read_for_lists(move |db| db.library_size(player)).await?;
        Ok(Reply::Export(Exported::new(records, next.or((library.games > 0).then(|| EXPORT_PREFIX.into())))))
    }
}

/// Applies the room's log up to the end of `game`, from the last snapshot before it.
fn replay(db: Reader<'_>, game: GameId) -> Result<Option<StoredRoom>, StoreError> {
    let Some(span) = db.log_of_game(game)? else { return Ok(None) };
    let backfill = db.backfill(game.room, &span)?;
    let LogSpan { fence, snapshot, entries } = span;
    let Some(mut room) = Room::restore(game.room, snapshot, &entries, game.number)? else { return Ok(None) };
    if room.is_under_way() {
        room.restore_hold(db.hold(game.room)?);
    }
    Ok(Some(StoredRoom { room, fence, aliases: db.aliases(game.room)?, backfill }))
}

/// Checks that `stored` is the game that was asked for, and loads its players.
async fn load_players(
    store: &Store,
    players: &Players,
    game: GameId,
    stored: Option<StoredRoom>,
) -> Result<LoadedRoom, Refusal> {
    let StoredRoom { room, fence, aliases, backfill } = stored.ok_or(no_such_room(game.room))?;
    if let Some(snapshots) = backfill {
        store.backfill(snapshots).await;
    }
    if let Some(number) = game.number.filter(|&number| number != room.game_number()) {
        return Err(Refusal::new(ErrorCode::NoSuchRoom, format!("Room {} has no game {number}.", game.room)));
    }
    let mut roster = players.load_roster(store, room.players()).await?;
    roster.aliases = aliases;
    Ok(LoadedRoom { room, roster, fence })
}

pub(crate) fn no_such_room(room: RoomId) -> Refusal {
    Refusal::new(ErrorCode::NoSuchRoom, format!("There is no room {room}.")).in_room(room, None)
}
