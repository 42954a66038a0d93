//! What is done now and then: forgetting old counts, and deleting what was never used, so that the disk follows play.

use std::time::Instant;

use futures::future::try_join_all;

use crate::app::App;
use crate::common::constants::{EXPIRY_BATCH, SWEEP_INTERVAL};
use crate::common::uptime::wall_ms;
use crate::net::admission::Limit;
use crate::store::{Expired, Reader, StoreError};

pub(crate) async fn run(app: &App) {
    let times = [Limit::RoomExpiry, Limit::TournamentExpiry, Limit::GuestExpiry]
        .map(|limit| app.admission.limits().time(limit));
    loop {
        // It waits first, so that after a long downtime people have a moment to come back.
        tokio::time::sleep(times.into_iter().fold(SWEEP_INTERVAL, Ord::min)).await;
        app.admission.limiter.sweep(Instant::now());
        app.cluster.iter().for_each(|cluster| cluster.forget_idle_owners(app));
        if let Err(error) = expire(app, times.map(|time| wall_ms() - time.as_millis() as i64)).await {
            tracing::warn!(%error, "cannot delete what has expired");
        }
    }
}

async fn expire(app: &App, [rooms_ms, tournaments_ms, guests_ms]: [i64; 3]) -> Result<(), StoreError> {
    let find = move |db: Reader<'_>| {
        let rooms = db.expired_rooms(rooms_ms, EXPIRY_BATCH)?.into_iter().map(Expired::Room);
        let tournaments = db.expired_tournaments(tournaments_ms, EXPIRY_BATCH)?.into_iter().map(Expired::Tournament);
        let guests = db.players_not_seen_since(guests_ms, EXPIRY_BATCH)?.into_iter().map(Expired::Guest);
        Ok::<Vec<_>, StoreError>(rooms.chain(tournaments).chain(guests).collect())
    };
    let dispose = async |what| match what {
        Expired::Room(room) if app.rooms.is_loaded(room) => app.store.touch(what).await,
        Expired::Tournament(id) if app.tournaments.is_loaded(id) => app.store.touch(what).await,
        Expired::Guest(player) if app.players.get(player).is_some() || app.players.is_online(player) => {
            app.store.touch(what).await
        }
        Expired::Room(_) => app.store.expire(what, rooms_ms).await,
        Expired::Tournament(_) => app.store.expire(what, tournaments_ms).await,
        Expired::Guest(_) => app.store.expire(what, guests_ms).await,
    };
    while !try_join_all(app.store.query(find).await?.into_iter().map(dispose)).await?.is_empty() {}
    Ok(())
}
