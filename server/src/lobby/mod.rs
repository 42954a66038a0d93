//! The lobby: what is going on, for those who follow it, and quick matches.

mod matchmaker;
mod queue;

use std::sync::Arc;

use oxo_protocol::{Lobby, Refusal, Reply, Seek, Stay};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

pub(crate) use matchmaker::Matchmaker;

use crate::app::App;
use crate::cluster::Outbound;
use crate::common::constants::FEED_INTERVAL;
use crate::outbound::Responder;
use crate::outbound::feed::Feed;
use crate::players::Player;
use crate::query;
use crate::store::ActorId;

/// What a player asks of the matchmaker.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MatchRequest {
    Seek(Box<Seek>),
    Unseek,
    Stay(Stay),
}

/// To the matchmaker, of which a cluster has one.
pub(crate) async fn wish(app: &App, player: Arc<Player>, wish: MatchRequest, responder: Responder) {
    let mail = (player, wish, responder);
    let here = match &app.cluster {
        None => Some(mail),
        Some(cluster) => cluster.route(ActorId::Matchmaker, mail, Outbound::to_matchmaker).await.map(|(_, mail)| mail),
    };
    let Some((player, wish, responder)) = here else { return };
    let outcome = match wish {
        MatchRequest::Seek(seek) => app.matchmaker.seek(app, (responder.peer(), player), *seek).await,
        MatchRequest::Stay(stay) => app.matchmaker.stay((responder.peer(), player), stay).map_err(Refusal::from),
        MatchRequest::Unseek => {
            app.matchmaker.unseek(player.id);
            Ok(())
        }
    };
    responder.answer(outcome.map(|()| Reply::Ok { seq: None }));
}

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
    let mut lobby: Lobby = app.store.query(query::lobby).await?;
    (lobby.bots, lobby.seeking) =
        app.cluster.as_ref().and_then(|it| it.census()).unwrap_or_else(|| app.matchmaker.census());
    Ok(Reply::Lobby(Box::new(lobby)))
}
