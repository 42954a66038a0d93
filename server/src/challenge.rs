//! Telling a player of challenges. A challenge is a room whose other seat is kept for them, so it needs no more.

use oxo_protocol::limits::PAGE_MAX;
use oxo_protocol::{GameId, Notice, PlayerId, RoomId};

use crate::app::App;
use crate::browse::summarize;
use crate::store::{GameList, StoreError};

/// How the challenge in `room` stands. A player who misses this finds it among their challenges.
pub(crate) async fn tell(app: &App, player: PlayerId, room: RoomId) {
    let Some(listener) = app.players.get(player) else { return };
    let game = GameId { room, number: Some(1) };
    match app.store.browse(move |db| db.game(game)?.map(|game| summarize(db, Some(player), game)).transpose()).await {
        Ok(game) => game.into_iter().for_each(|game| listener.tell(Notice::Challenge { game: Box::new(game) })),
        Err(error) => tracing::warn!(%error, "a player was not told of a challenge"),
    }
}

/// Those that wait for `player`, the oldest first.
pub(crate) async fn waiting(app: &App, player: PlayerId) -> Result<Vec<Notice>, StoreError> {
    app.store
        .browse(move |db| {
            let games = db.games(GameList::ChallengesTo(player), i64::MAX, PAGE_MAX)?.into_iter().rev();
            games.map(|game| Ok(Notice::Challenge { game: Box::new(summarize(db, Some(player), game)?) })).collect()
        })
        .await
}
