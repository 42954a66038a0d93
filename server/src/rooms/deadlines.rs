//! Wakes what has to go on by itself: at a start, what was under way; and then the rooms whose deadlines are near.
//! While any clock runs, it also stores the heartbeat; and while the store fails, it tries that again.
//!
//! A loaded room keeps its own time. This covers the rooms that were unloaded, or never loaded since a restart.

use std::sync::Arc;

use crate::app::App;
use crate::common::constants::HEARTBEAT;
use crate::rooms;
use crate::rooms::actor::RoomMessage;
use crate::store::StoreError;
use crate::tournaments;

pub(crate) async fn run(app: &Arc<App>) {
    // A cluster takes up what was under way as it adopts it from dead nodes.
    while app.cluster.is_none()
        && let Err(error) = take_up(app).await
    {
        tracing::error!(%error, "cannot take up what was under way");
        tokio::time::sleep(HEARTBEAT).await;
    }
    loop {
        if let Err(error) = tick(app).await {
            tracing::error!(%error, "cannot keep time for the rooms");
        }
        tokio::time::sleep(HEARTBEAT).await;
    }
}

/// A room in the lobby is loaded so that it can leave the lobby if its players do not come back.
async fn take_up(app: &Arc<App>) -> Result<(), StoreError> {
    let (tournaments, listed) = app.store.read(|db| Ok((db.busy_tournaments()?, db.rooms_in_lobby()?))).await?;
    tournaments.into_iter().for_each(|id| tournaments::wake(app, id));
    for room in listed {
        rooms::send(app, room, RoomMessage::Wake).await;
    }
    Ok(())
}

async fn tick(app: &Arc<App>) -> Result<(), StoreError> {
    if app.cluster.is_some() {
        // The lease is the heartbeat and the probe, and its failures are logged.
        return if app.store.is_ready() { wake_due(app).await } else { Ok(()) };
    }
    if !app.store.is_ready() {
        // Its failure has been logged once already.
        let _ = app.store.probe().await;
        return Ok(());
    }
    if !app.store.read(|db| db.any_clock_runs()).await? {
        return Ok(());
    }
    wake_due(app).await?;
    app.store.write_heartbeat().await
}

async fn wake_due(app: &Arc<App>) -> Result<(), StoreError> {
    let soon = app.now() + 2 * HEARTBEAT;
    for room in app.store.read(move |db| db.rooms_with_deadline_by(soon)).await? {
        rooms::send(app, room, RoomMessage::Wake).await;
    }
    Ok(())
}
