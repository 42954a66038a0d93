//! The parts of this server that messages from other nodes act on.

use std::sync::Arc;

use crate::players::Players;
use crate::routing::{LocalActors, Router};
use crate::store::Store;

#[derive(Clone)]
pub(super) struct LocalNode {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub actors: Arc<LocalActors>,
    /// The cluster's own router. A request from another node is routed like any other, in case its owner has changed.
    pub router: Arc<dyn Router>,
}
