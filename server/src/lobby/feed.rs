//! Serves the lobby's view, and sends it to its followers when it changes.

use std::sync::Arc;
use std::time::Instant;

use oxo_protocol::{Follow, Refusal, Reply};
use parking_lot::Mutex;

use crate::common::constants::FEED_INTERVAL;
use crate::outbound::{Feed, Responder, Topic};
use crate::query::stored_lobby;
use crate::routing::{QueueCounts, Router};
use crate::store::Store;

pub(crate) struct LobbyFeed {
    store: Arc<Store>,
    router: Arc<dyn Router>,
    state: Mutex<State>,
}

struct State {
    feed: Feed,
    /// The newest view, and when reading it began. Reads run side by side, and one that is overtaken uses this view in
    /// place of its own, so that no socket gets an older view after a newer one.
    newest: Option<(Instant, Reply)>,
}

impl LobbyFeed {
    pub(crate) fn new(store: Arc<Store>, router: Arc<dyn Router>) -> Self {
        Self { store, router, state: Mutex::new(State { feed: Feed::new(Topic::Lobby), newest: None }) }
    }

    /// The lobby as it is now.
    pub(crate) async fn view(&self) -> Result<Reply, Refusal> {
        let mut lobby = self.store.read_for_lists(stored_lobby).await?;
        QueueCounts { bots: lobby.bots, seeking: lobby.seeking, seeks: lobby.seeks } = self.router.queue_counts();
        Ok(Reply::Lobby(Box::new(lobby)))
    }

    /// Serves a `lobby` request. If `follow` is given, it also subscribes or unsubscribes the socket.
    pub(crate) async fn answer(&self, follow: Follow, responder: Responder) {
        let began = Instant::now();
        match self.view().await {
            Ok(view) => {
                let mut state = self.state.lock();
                let view = state.newest(began, view);
                state.feed.record_reply(&view, follow, responder.socket());
                responder.answer(Ok(view));
            }
            Err(refusal) => responder.answer(Err(refusal)),
        }
    }

    /// Polls the store while anyone follows the lobby. Polling costs the same for any number of followers, and spares
    /// rooms from reporting their changes. It never returns.
    pub(crate) async fn run(&self) {
        loop {
            tokio::time::sleep(FEED_INTERVAL).await;
            let (began, is_due) = (Instant::now(), self.state.lock().feed.is_due(self.store.clock.now()));
            if is_due && let Ok(view) = self.view().await {
                let mut state = self.state.lock();
                let view = state.newest(began, view);
                state.feed.publish(view, self.store.clock.now());
            }
        }
    }
}

impl State {
    /// Takes note of a view whose reading `began` then, and returns the newest.
    fn newest(&mut self, began: Instant, view: Reply) -> Reply {
        self.newest.take_if(|(other, _)| *other <= began);
        self.newest.get_or_insert((began, view)).1.clone()
    }
}
