//! The timer that loads a room shortly before its clock runs out. It also drives the store's heartbeat.
//!
//! A loaded room has its own timer. This covers rooms that were unloaded, or have not been loaded since a restart.

use std::sync::Arc;

use crate::common::constants::HEARTBEAT;
use crate::routing::{Envelope, Router};
use crate::store::{Store, StoreError};

/// Polls the store for deadlines that are near, and drives its heartbeat. It never returns.
pub(crate) async fn watch_deadlines(store: &Store, router: &Arc<dyn Router>) {
    loop {
        // An outage is logged by whatever stops the uptime for it.
        if let Err(error) = tick(store, router).await
            && !error.is_outage()
        {
            tracing::error!(%error, "cannot keep time for the rooms");
        }
        tokio::time::sleep(HEARTBEAT).await;
    }
}

async fn tick(store: &Store, router: &Arc<dyn Router>) -> Result<(), StoreError> {
    // While the store cannot commit, the uptime is stopped and no clock can run out.
    if store.is_ready() {
        let soon = store.clock.now() + 2 * HEARTBEAT;
        for room in store.read_for_play(move |db| db.rooms_with_deadline_by(soon)).await? {
            router.send(Envelope::WakeRoom(room)).await;
        }
    }
    store.heartbeat().await
}
