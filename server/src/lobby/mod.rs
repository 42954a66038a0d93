//! The lobby: what is going on, for those who follow it, and quick matches.

mod matchmaker;
mod queue;

use oxo_protocol::{Lobby, Refusal, Reply};
use tokio::sync::Mutex;

pub(crate) use matchmaker::Matchmaker;

use crate::app::App;
use crate::browse;
use crate::feed::Feed;
use crate::limits::FEED_INTERVAL;
use crate::peer::Responder;

/// Held from reading a view to sending it, so that no socket gets an older one after a newer.
#[derive(Default)]
pub(crate) struct LobbyFeed(Mutex<Feed>);

impl LobbyFeed {
    pub(crate) async fn answer(&self, app: &App, follow: Option<bool>, responder: Responder) {
        let mut feed = self.0.lock().await;
        match view(app).await {
            Ok(view) => feed.answer(view, follow, responder),
            Err(refusal) => responder.answer(Err(refusal)),
        }
    }

    /// Looks at the store now and then. That costs the same for any number of followers, and rooms need not report.
    pub(crate) async fn run(&self, app: &App) {
        loop {
            tokio::time::sleep(FEED_INTERVAL).await;
            let mut feed = self.0.lock().await;
            if feed.is_due(app.now())
                && let Ok(view) = view(app).await
            {
                feed.publish(view, app.now());
            }
        }
    }
}

pub(crate) async fn view(app: &App) -> Result<Reply, Refusal> {
    let mut lobby: Lobby = app.store.browse(browse::lobby).await?;
    (lobby.bots, lobby.seeking) = app.matchmaker.census();
    Ok(Reply::Lobby(Box::new(lobby)))
}
