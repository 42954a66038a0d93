//! Reads what waits for a player, such as their turn or a challenge, and sends it to them as notices.
//!
//! A challenge is stored as a room whose free seat is reserved for the challenged player.

use oxo_protocol::limits::PAGE_MAX;
use oxo_protocol::{GameId, Notice, PlayerId, RoomId};

use super::games::summarize;
use crate::outbound::SocketHandle;
use crate::players::Players;
use crate::store::{GameList, Reader, Store, StoreError};

/// Tells `player` the present state of the challenge in `room`. One who is offline finds it in their list instead.
pub(crate) async fn send_challenge(store: &Store, players: &Players, player: PlayerId, room: RoomId) {
    if !players.is_online(player) {
        return;
    }
    let game = GameId { room, number: Some(1) };
    match store.read_for_play(move |db| db.game(game)?.map(|game| summarize(db, Some(player), game)).transpose()).await
    {
        Ok(Some(game)) => players.notify(player, Notice::Challenge { game: Box::new(game) }),
        Ok(None) => {}
        Err(error) => tracing::warn!(%error, "a player was not told of a challenge"),
    }
}

/// Tells one socket of every room that waits for `player`, and then of their open challenges, oldest first.
pub(crate) async fn send_pending(store: &Store, player: PlayerId, socket: &SocketHandle) -> Result<(), StoreError> {
    let rooms = store.read_for_play(move |db| db.rooms_waiting_for(player)).await?;
    let challenges = store.read_for_lists(move |db| open_challenges(db, player)).await?;
    let challenges = challenges.into_iter().filter(|notice| socket.variants().lacks(notice.needs()).is_none());
    rooms.into_iter().map(|room| Notice::Due { room }).chain(challenges).for_each(|notice| socket.notify(notice));
    Ok(())
}

fn open_challenges(db: Reader<'_>, player: PlayerId) -> Result<Vec<Notice>, StoreError> {
    let newest_first = db.games(GameList::ChallengesTo(player), i64::MAX, PAGE_MAX)?;
    let games = newest_first.into_iter().rev().filter_map(|(_, game)| game);
    games.map(|game| Ok(Notice::Challenge { game: Box::new(summarize(db, Some(player), game)?) })).collect()
}
