//! While any clock runs: stores the heartbeat, and loads the rooms whose deadlines are near.
//!
//! A loaded room keeps its own time. This covers the rooms that were unloaded, or never loaded since a restart.

use std::sync::Arc;

use crate::actor::Mail;
use crate::app::App;
use crate::limits::HEARTBEAT;
use crate::store::StoreError;

pub(crate) async fn run(app: &Arc<App>) {
    loop {
        if let Err(error) = tick(app).await {
            tracing::error!(%error, "cannot keep time for the rooms");
        }
        tokio::time::sleep(HEARTBEAT).await;
    }
}

async fn tick(app: &Arc<App>) -> Result<(), StoreError> {
    if !app.store.read(|db| db.any_clock_runs()).await? {
        return Ok(());
    }
    let soon = app.now() + 2 * HEARTBEAT;
    for room in app.store.read(move |db| db.rooms_with_deadline_by(soon)).await? {
        app.rooms.send(app, room, Mail::Wake).await;
    }
    app.store.beat().await
}
