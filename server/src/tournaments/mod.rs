//! The task that owns a loaded tournament. Like a room's actor it commits before it speaks, and after a failure or a
//! panic it loads again from the log.
//!
//! It trusts no message about a game. It reads the results from the store, which is also all that a restart has to do.

mod games;
mod requests;

use std::collections::HashMap;
use std::sync::Arc;

use futures::FutureExt;
use oxo_protocol::{ErrorCode, PlayerId, Refusal, Reply, TournamentId};
use tracing::Instrument;

pub(crate) use requests::{TournamentRequest, create};

use crate::app::App;
use crate::cluster::Outbound;
use crate::common::constants::{RECONCILE_INTERVAL, TICK};
use crate::common::panics::catch_panic;
use crate::common::uptime::Uptime;
use crate::domain::room::NameLookup;
use crate::domain::tournament::{Event, Tournament};
use crate::outbound::Responder;
use crate::outbound::feed::Feed;
use crate::players::{Player, Roster};
use crate::query::no_such_tournament;
use crate::routing::registry::{Inbox, Mailbox};
use crate::store::{ActorId, Ownership, StoreError, TournamentAppend};

pub(crate) enum TournamentMessage {
    Request {
        player: Arc<Player>,
        ask: TournamentRequest,
        responder: Responder,
    },
    /// The operator's order.
    Close(Responder),
    /// One of its games may have ended.
    Wake,
}

/// A tournament, and its organiser and entrants.
struct LoadedTournament {
    tournament: Tournament,
    roster: Roster,
}

struct TournamentActor {
    app: Arc<App>,
    id: TournamentId,
    epoch: i64,
    feed: Feed,
    /// Until when each person has a break.
    resting: HashMap<PlayerId, Uptime>,
    /// When the games are next to be looked at.
    reconcile_at: Uptime,
}

/// To the tournament's director, on this node or another.
pub(crate) async fn send(app: &Arc<App>, id: TournamentId, mail: TournamentMessage) {
    let here = match &app.cluster {
        None => Some((Ownership::default(), mail)),
        Some(cluster) => cluster.route(ActorId::Tournament(id), mail, |mail| Outbound::to_tournament(id, mail)).await,
    };
    if let Some((ownership, mail)) = here {
        // This fails only as the runtime shuts down. A request that is dropped answers `unavailable` by itself.
        let _ = mailbox(app, id, ownership.epoch).send(Box::new(mail)).await;
    }
}

/// Never waits, so that a room can call it.
pub(crate) fn wake(app: &Arc<App>, id: TournamentId) {
    let app = Arc::clone(app);
    tokio::spawn(async move { send(&app, id, TournamentMessage::Wake).await }.boxed());
}

fn mailbox(app: &Arc<App>, id: TournamentId, epoch: i64) -> Mailbox<TournamentMessage> {
    app.tournaments.mailbox(id, |inbox| {
        let (app, resting) = (Arc::clone(app), HashMap::new());
        let director =
            TournamentActor { app, id, epoch, feed: Feed::default(), resting, reconcile_at: Uptime::default() };
        // Boxed, because rooms and tournaments start each other, and their futures' types cannot hold each other.
        director.run(inbox).instrument(tracing::error_span!(parent: None, "tournament", tournament = %id)).boxed()
    })
}

async fn load(app: &App, id: TournamentId) -> Result<LoadedTournament, Refusal> {
    let tournament = app.store.read(move |db| Ok(Tournament::replay(id, &db.tournament_log(id)?)?)).await?;
    let tournament = tournament.ok_or_else(|| no_such_tournament(id))?;
    Ok(LoadedTournament { roster: app.players.roster(&app.store, tournament.members()).await?, tournament })
}

impl LoadedTournament {
    fn is_online(&self, player: PlayerId) -> bool {
        self.roster.get(player).is_online()
    }

    fn reply(&self) -> Reply {
        Reply::Tournament(Box::new(self.tournament.view(|it| self.roster.handle(it), |it| self.is_online(it))))
    }
}

impl TournamentActor {
    async fn run(mut self, mut inbox: Inbox<TournamentMessage>) {
        let (mut field, mut has_work) = (None, true);
        loop {
            let mail = match tokio::time::timeout(TICK, inbox.recv()).await {
                Ok(Some(mail)) => Some(*mail),
                Ok(None) => return,
                Err(_) if !has_work && !self.feed.has_followers() && self.app.tournaments.release(self.id, &inbox) => {
                    return;
                }
                Err(_) => None,
            };
            match catch_panic("the tournament", self.step(mail, field.take())).await {
                Some(Ok(current)) => has_work = field.insert(current).tournament.is_busy(),
                Some(Err(refusal)) => has_work = refusal.code == ErrorCode::Unavailable,
                None => has_work = true,
            }
        }
    }

    /// Takes the tournament if it is loaded, and gives it back if it is still known to match the store.
    async fn step(
        &mut self,
        mail: Option<TournamentMessage>,
        field: Option<LoadedTournament>,
    ) -> Result<LoadedTournament, Refusal> {
        let loaded = match field {
            Some(field) => Ok(field),
            None => load(&self.app, self.id).await,
        };
        let mut field = match (loaded, mail) {
            (
                Err(refusal),
                Some(TournamentMessage::Request { responder, .. } | TournamentMessage::Close(responder)),
            ) => {
                responder.answer(Err(refusal.clone()));
                return Err(refusal);
            }
            (Ok(mut field), Some(TournamentMessage::Request { player, ask, responder })) => {
                self.serve(&mut field, player, ask, responder).await?;
                field
            }
            (Ok(mut field), Some(TournamentMessage::Close(responder))) => {
                let events = field.tournament.decide_closure();
                self.commit(&mut field, &events).await?;
                self.reconcile_at = Uptime::default();
                responder.answer(Ok(Reply::Ok { seq: None }));
                field
            }
            (loaded, Some(TournamentMessage::Wake)) => {
                self.reconcile_at = Uptime::default();
                loaded?
            }
            (loaded, None) => loaded?,
        };
        if self.app.now() >= self.reconcile_at {
            self.reconcile(&mut field).await?;
            self.reconcile_at = self.app.now() + RECONCILE_INTERVAL;
        }
        self.advance(&mut field).await?;
        if self.feed.is_due(self.app.now()) {
            self.feed.publish(field.reply(), self.app.now());
        }
        Ok(field)
    }

    /// After an error, `field` is ahead of the store.
    async fn commit(&self, field: &mut LoadedTournament, events: &[Event]) -> Result<(), StoreError> {
        if events.is_empty() {
            return Ok(());
        }
        events.iter().try_for_each(|event| field.tournament.apply(event))?;
        let mut append = TournamentAppend::new(&field.tournament, events.to_vec());
        append.epoch = Some(self.epoch);
        self.app.store.append_to_tournament(append).await
    }
}
