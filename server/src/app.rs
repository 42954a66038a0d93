//! What all of a server's tasks share.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::analysis::Analyses;
use crate::players::Players;
use crate::registry::Registry;
use crate::store::Store;
use crate::uptime::Uptime;

pub(crate) struct App {
    pub store: Store,
    pub players: Players,
    pub rooms: Registry,
    pub analyses: Analyses,
    pub claim_after: Duration,
    pub stopping: CancellationToken,
    /// The tasks that serve connections, which a stopping server waits for.
    pub connections: TaskTracker,
}

impl App {
    pub(crate) fn now(&self) -> Uptime {
        self.store.clock.now()
    }
}
