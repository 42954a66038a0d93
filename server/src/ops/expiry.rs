//! Deletes rooms, tournaments and guests that were never really used, so that the database grows only with play.

use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;

use crate::common::constants::{EXPIRY_BATCH, SWEEP_INTERVAL};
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
}

impl Expiry {
    /// Sweeps at intervals. It never returns.
    pub(crate) async fn run(&self) {
        let lifetimes = [self.room_lifetime, self.tournament_lifetime, self.guest_lifetime];
        loop {
            // The wait comes first, so that after a long downtime people have a moment to come back.
            tokio::time::sleep(lifetimes.into_iter().fold(SWEEP_INTERVAL, Ord::min)).await;
            if let Err(error) = self.sweep(lifetimes.map(|time| wall_ms() - time.as_millis() as i64)).await {
                tracing::warn!(%error, "cannot delete what has expired");
            }
        }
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
