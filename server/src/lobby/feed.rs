//! Serves the lobby's view, and sends it to its followers when it changes.

use std::sync::Arc;

use oxo_protocol::{Refusal, Reply};
use tokio::sync::Mutex;

use crate::common::constants::FEED_INTERVAL;
use crate::outbound::{Feed, Responder};
use crate::query::stored_lobby;
use crate::routing::{QueueCounts, Router};
use crate::store::Store;

pub(crate) struct LobbyFeed {
    store: Arc<Store>,
    router: Arc<dyn Router>,
    /// Locked from reading a view until it is sent, so that no socket gets an older view after a newer one.
    feed: Mutex<Feed>,
}

impl LobbyFeed {
    pub(crate) fn new(store: Arc<Store>, router: Arc<dyn Router>) -> Self {
        Self { store, router, feed: Mutex::default() }
    }

    /// The lobby as it is now.
    pub(crate) async fn view(&self) -> Result<Reply, Refusal> {
        let mut lobby = self.store.read_for_lists(stored_lobby).await?;
        QueueCounts { bots: lobby.bots, seeking: lobby.seeking } = self.router.queue_counts();
        Ok(Reply::Lobby(Box::new(lobby)))
    }

    /// Serves a `lobby` request. If `follow` is given, it also subscribes or unsubscribes the socket.
    pub(crate) async fn answer(&self, follow: Option<bool>, responder: Responder) {
        let mut feed = self.feed.lock().await;
        match self.view().await {
            Ok(view) => feed.answer(view, follow, responder),
            Err(refusal) => responder.answer(Err(refusal)),
        }
    }

    /// Polls the store while anyone follows the lobby. Polling costs the same for any number of followers, and spares
    /// rooms from reporting their changes. It never returns.
    pub(crate) async fn run(&self) {
        loop {
            tokio::time::sleep(FEED_INTERVAL).await;
            let mut feed = self.feed.lock().await;
            if feed.is_due(self.store.clock.now())
                && let Ok(view) = self.view().await
            {
                feed.publish(view, self.store.clock.now());
            }
        }
    }
}
