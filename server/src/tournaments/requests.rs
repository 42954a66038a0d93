//! What the director does for each kind of request, and how a tournament comes to be.

use std::sync::Arc;

use oxo_protocol::{CreateTournament, PlayerId, Refusal, TournamentId};
use serde::{Deserialize, Serialize};

use super::{LoadedTournament, TournamentActor, TournamentMessage, send};
use crate::app::App;
use crate::common::uptime::{Uptime, wall_ms};
use crate::domain::room::NameLookup;
use crate::domain::tournament::{Command, Event, Tournament, settings};
use crate::outbound::Responder;
use crate::players::Player;
use crate::rooms::create::checked_key;
use crate::store::{Reader, StoreError, TournamentAppend};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TournamentRequest {
    Show { follow: Option<bool> },
    Do(Command),
    Repeat,
}

pub(crate) async fn create(app: &App, organiser: PlayerId, request: CreateTournament) -> Result<TournamentId, Refusal> {
    let events = vec![Event::Created(settings(&request, organiser, wall_ms())?)];
    Ok(found(app, organiser, events, checked_key(request.key)?, None).await?)
}

/// Stores a tournament's first events, unless the key has made one before, or `earlier` has its next run.
async fn found(
    app: &App,
    organiser: PlayerId,
    events: Vec<Event>,
    key: Option<String>,
    earlier: Option<TournamentId>,
) -> Result<TournamentId, StoreError> {
    loop {
        let tournament = Tournament::replay(TournamentId::random(), &events)?.expect("a tournament has events");
        let mut append = TournamentAppend::new(&tournament, events.clone());
        (append.key, append.earlier) = (key.clone(), earlier);
        match app.store.append_to_tournament(append).await {
            Err(StoreError::Conflict) => {}
            stored => return stored.map(|()| tournament.id()),
        }
        // If it is neither of those, then, very rarely, the id was used: another is drawn.
        let key = key.clone();
        let find = move |db: Reader<'_>| match (key, earlier) {
            (Some(key), _) => db.tournament_by_key(organiser, &key),
            (None, Some(earlier)) => db.run_after(earlier),
            (None, None) => Ok(None),
        };
        if let Some(made) = app.store.read(find).await? {
            return Ok(made);
        }
    }
}

impl TournamentActor {
    /// After an error the responder has answered `unavailable`, and `field` must be dropped.
    pub(super) async fn serve(
        &mut self,
        field: &mut LoadedTournament,
        player: Arc<Player>,
        ask: TournamentRequest,
        responder: Responder,
    ) -> Result<(), StoreError> {
        let decided = match (ask, field.tournament.next()) {
            (TournamentRequest::Show { follow }, _) => {
                self.feed.answer(field.reply(), follow, responder);
                return Ok(());
            }
            // A link that was handed out for one run is good for the next.
            (TournamentRequest::Do(Command::Enter(_) | Command::Withdraw), Some(next)) => {
                return self.pass_on(next, player, ask, responder).await;
            }
            (TournamentRequest::Do(command), _) => field.tournament.decide(player.id, command, &mut rand::rng()),
            (TournamentRequest::Repeat, _) => field.tournament.decide_repeat(player.id, wall_ms()),
        };
        let events = match decided {
            Ok(events) => events,
            Err(rejection) => {
                responder.answer(Err(rejection.into()));
                return Ok(());
            }
        };
        if matches!(ask, TournamentRequest::Repeat) {
            let next = found(&self.app, player.id, events, None, Some(self.id)).await?;
            self.commit(field, field.tournament.next().is_none().then_some(Event::Repeated { next }).as_slice())
                .await?;
            return self.pass_on(next, player, TournamentRequest::Show { follow: None }, responder).await;
        }
        if events.iter().any(|event| event.new_member().is_some()) {
            field.roster.add(&player);
        }
        self.commit(field, &events).await?;
        self.reconcile_at = Uptime::default();
        let peer = Arc::clone(responder.peer());
        self.feed.answer(field.reply(), None, responder);
        // An entrant who was not connected has yet to hear why they lost.
        for slot in
            field.tournament.forfeits_of(player.id).filter(|_| matches!(ask, TournamentRequest::Do(Command::Enter(_))))
        {
            let report = field.tournament.report(slot, player.id, |player| field.roster.handle(player));
            report.into_iter().for_each(|report| peer.notify(report));
        }
        Ok(())
    }

    async fn pass_on(
        &self,
        next: TournamentId,
        player: Arc<Player>,
        ask: TournamentRequest,
        responder: Responder,
    ) -> Result<(), StoreError> {
        send(&self.app, next, TournamentMessage::Request { player, ask, responder }).await;
        Ok(())
    }
}
