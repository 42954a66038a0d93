//! Deletes rooms, tournaments and guests that were never really used, so that the database grows only with play. It
//! also deletes old chat and, if the operator wants that, old games.

use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;

use crate::common::constants::{EXPIRY_BATCH, GAME_SWEEP_INTERVAL, SWEEP_INTERVAL};
use crate::common::format::Format;
use crate::common::uptime::wall_ms;
use crate::players::Players;
use crate::routing::LocalActors;
use crate::store::{Expirable, Reader, Store, StoreError};

pub(crate) struct Expiry {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub actors: Arc<LocalActors>,
    /// How long each kind is kept after its last use.
    pub room_lifetime: Duration,
    pub tournament_lifetime: Duration,
    pub guest_lifetime: Duration,
    pub chat_lifetime: Duration,
    pub game_lifetime: Duration,
}

impl Expiry {
    /// Sweeps at intervals. It never returns.
    pub(crate) async fn run(&self) {
        let lifetimes = [self.room_lifetime, self.tournament_lifetime, self.guest_lifetime];
        let cut_off = |lifetime: Duration| wall_ms() - lifetime.as_millis() as i64;
        tokio::join!(
            repeat(lifetimes.into_iter().fold(SWEEP_INTERVAL, Ord::min), || self.sweep(lifetimes.map(cut_off))),
            repeat(self.chat_lifetime.min(SWEEP_INTERVAL), || self.store.expire_chat(cut_off(self.chat_lifetime))),
            repeat(self.game_lifetime.min(GAME_SWEEP_INTERVAL), || self.sweep_games(cut_off(self.game_lifetime))),
        );
    }

    /// Deletes the rooms whose last game ended before `before_ms`. An older node does not record when a game ends,
    /// so this waits until every node is upgraded.
    async fn sweep_games(&self, before_ms: i64) -> Result<(), StoreError> {
        let mut next = (self.store.format() >= Format::V2).then_some(0);
        while let Some(after) = next {
            let rooms;
            (rooms, next) =
                self.store.read_for_lists(move |db| db.finished_rooms(before_ms, after, EXPIRY_BATCH)).await?;
            let unused = rooms.into_iter().filter(|&room| !self.is_in_use(Expirable::Room(room)));
            try_join_all(unused.map(|room| self.store.expire_games(room, before_ms))).await?;
        }
        Ok(())
    }

    /// Deletes, in batches, whatever was last used before its kind's cut-off time.
    async fn sweep(&self, [rooms_ms, tournaments_ms, guests_ms]: [i64; 3]) -> Result<(), StoreError> {
        let find_batch = move |db: Reader<'_>| {
            let rooms = db.expired_rooms(rooms_ms, EXPIRY_BATCH)?.into_iter().map(Expirable::Room);
            let tournaments =
                db.expired_tournaments(tournaments_ms, EXPIRY_BATCH)?.into_iter().map(Expirable::Tournament);
            let guests = db.players_not_seen_since(guests_ms, EXPIRY_BATCH)?.into_iter().map(Expirable::Guest);
            Ok::<Vec<_>, StoreError>(rooms.chain(tournaments).chain(guests).collect())
        };
        let dispose = async |what| match what {
            _ if self.is_in_use(what) => self.store.touch(what).await,
            Expirable::Room(_) => self.store.expire(what, rooms_ms).await,
            Expirable::Tournament(_) => self.store.expire(what, tournaments_ms).await,
            Expirable::Guest(_) => self.store.expire(what, guests_ms).await,
        };
        while !try_join_all(self.store.read_for_lists(find_batch).await?.into_iter().map(dispose)).await?.is_empty() {}
        Ok(())
    }

    /// Whether it is in memory or online. The store cannot know that, as just being there writes nothing.
    fn is_in_use(&self, what: Expirable) -> bool {
        match what {
            Expirable::Room(room) => self.actors.rooms.is_running(room),
            Expirable::Tournament(id) => self.actors.tournaments.is_running(id),
            Expirable::Guest(player) => self.players.get(player).is_some() || self.players.is_online(player),
        }
    }
}

/// The wait comes first, so that after a long downtime people have a moment to come back.
async fn repeat<F: Future<Output = Result<(), StoreError>>>(interval: Duration, sweep: impl Fn() -> F) {
    loop {
        tokio::time::sleep(interval).await;
        if let Err(error) = sweep().await {
            tracing::warn!(%error, "cannot delete what has expired");
        }
    }
}
