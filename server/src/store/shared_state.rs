//! What the store has learned from the database and keeps in memory, so that asking for it costs no query.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};

use dashmap::DashMap;

use super::ActorId;
use crate::common::format::Format;
use crate::common::uptime::Uptime;

/// On PostgreSQL the store shares this with its `Node`, which updates it as it renews its lease and claims actors.
#[derive(Default)]
pub(super) struct SharedState {
    /// The operator's chat switch.
    pub has_chat: AtomicBool,
    format: AtomicI64,
    /// The running games and tournaments that a restart or a failover interrupted, and the uptime at which this server
    /// took them over. An actor removes its entry once it has acted on it.
    pub interrupted: DashMap<ActorId, Uptime>,
}

impl SharedState {
    pub(super) fn format(&self) -> Format {
        Format::up_to(self.format.load(Relaxed))
    }

    pub(super) fn set_format(&self, format: Format) {
        self.format.store(format as i64, Relaxed);
    }
}
