//! What the server reports to a load balancer and to Prometheus.

use std::sync::Arc;

use crate::common::metrics::METRICS;
use crate::players::Players;
use crate::routing::LocalActors;
use crate::store::{Store, StoreError};

#[derive(Clone)]
pub(crate) struct Health {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub actors: Arc<LocalActors>,
}

impl Health {
    /// Whether the server can commit moves.
    pub(crate) fn is_ready(&self) -> bool {
        self.store.is_ready()
    }

    /// Why it cannot. The database's own words may name a host or a user, so they go only to the log.
    pub(crate) fn failure(&self) -> String {
        match self.store.node.as_ref().and_then(|node| node.failure.lock().clone()) {
            Some(error @ StoreError::NatsUnreachable(_)) => error.to_string(),
            _ => "the store cannot write".into(),
        }
    }

    /// Brings the gauges up to date, and returns every metric in Prometheus's text format.
    pub(crate) fn metrics(&self) -> String {
        METRICS.rooms.set(self.actors.rooms.count() as i64);
        METRICS.tournaments.set(self.actors.tournaments.count() as i64);
        METRICS.players.set(self.players.count() as i64);
        METRICS.ready.set(self.is_ready().into());
        METRICS.text()
    }
}
