//! Telling a player of challenges, and of all that waits for them.
//!
//! A challenge is a room whose other seat is kept for them, so it needs no more.

use oxo_protocol::limits::PAGE_MAX;
use oxo_protocol::{GameId, Notice, PlayerId, RoomId};

use crate::outbound::SocketHandle;
use crate::players::Players;
use crate::query::summarize;
use crate::store::{GameList, Store, StoreError};

/// How the challenge in `room` stands. A player who misses this finds it among their challenges.
pub(crate) async fn tell_challenge(store: &Store, players: &Players, player: PlayerId, room: RoomId) {
    if !players.is_online(player) {
        return;
    }
    let game = GameId { room, number: Some(1) };
    match store.query(move |db| db.game(game)?.map(|game| summarize(db, Some(player), game)).transpose()).await {
        Ok(game) => game.into_iter().for_each(|game| players.tell(player, Notice::Challenge { game: Box::new(game) })),
        Err(error) => tracing::warn!(%error, "a player was not told of a challenge"),
    }
}

/// Tells one socket of every room and challenge that waits for `player`.
pub(crate) async fn tell_what_waits(store: &Store, player: PlayerId, peer: &SocketHandle) -> Result<(), StoreError> {
    let rooms = store.read(move |db| db.rooms_waiting_for(player)).await?;
    let notices = rooms.into_iter().map(|room| Notice::Due { room }).chain(waiting(store, player).await?);
    notices.for_each(|notice| peer.notify(notice));
    Ok(())
}

/// The oldest first.
async fn waiting(store: &Store, player: PlayerId) -> Result<Vec<Notice>, StoreError> {
    store
        .query(move |db| {
            let games = db
                .games(GameList::ChallengesTo(player), i64::MAX, PAGE_MAX)?
                .into_iter()
                .filter_map(|(_, game)| game)
                .rev();
            games.map(|game| Ok(Notice::Challenge { game: Box::new(summarize(db, Some(player), game)?) })).collect()
        })
        .await
}
