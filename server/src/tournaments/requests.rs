//! How the actor serves each kind of request from a player.

use std::sync::Arc;

use oxo_protocol::{Follow, TournamentId};

use super::actor::{LoadedTournament, TournamentActor};
use super::create::insert;
use crate::common::uptime::{Uptime, wall_ms};
use crate::domain::room::NameLookup;
use crate::domain::tournament::{Command, Event, Tournament};
use crate::outbound::Responder;
use crate::players::Player;
use crate::routing::{Envelope, RoutedRequest, TournamentRequest};
use crate::store::StoreError;

impl TournamentActor {
    /// Carries out a request, and answers it. After an error the answer is `unavailable`, and `loaded` must be dropped.
    pub(super) async fn serve(
        &mut self,
        loaded: &mut LoadedTournament,
        player: Arc<Player>,
        request: TournamentRequest,
        responder: Responder,
    ) -> Result<(), StoreError> {
        let decided = match (request.clone(), loaded.tournament.next()) {
            (TournamentRequest::Show(follow), _) => {
                self.answer_with_view(loaded, follow, responder).await;
                return Ok(());
            }
            // Entries go to the latest run, so that a link which was handed out once keeps working.
            (
                TournamentRequest::Command(Command::Enter(_) | Command::Withdraw | Command::SetVersion { .. }),
                Some(next),
            ) => {
                self.forward(next, player, request, responder).await;
                return Ok(());
            }
            (TournamentRequest::Command(command), _) => {
                let known = responder.socket().variants();
                loaded
                    .tournament
                    .require_known_for(&command, known)
                    .and_then(|()| loaded.tournament.decide(player.id, command, &mut rand::rng()))
            }
            (TournamentRequest::Repeat, _) => loaded.tournament.decide_repeat(player.id, wall_ms()),
        };
        let events = match decided {
            Ok(events) => events,
            Err(rejection) => {
                responder.answer(Err(rejection.into()));
                return Ok(());
            }
        };
        if matches!(request, TournamentRequest::Repeat) {
            // These events are the first of the next run. This tournament only records that run's id.
            let next = insert(&self.store, player.id, events.clone(), None, Some(self.id)).await?;
            if loaded.tournament.next().is_none() {
                self.commit(loaded, &[Event::Repeated { next }]).await?;
                let next_run = Tournament::replay(next, &events)?.expect("a tournament has events");
                next_run.entry_updates().for_each(|(to, notice)| self.players.notify(to, notice));
            }
            self.forward(next, player, TournamentRequest::Show(Follow::default()), responder).await;
            return Ok(());
        }
        if events.iter().any(|event| event.new_member().is_some()) {
            loaded.roster.add(&player);
        }
        self.commit(loaded, &events).await?;
        self.reconcile_at = Uptime::default();
        let socket = Arc::clone(responder.socket());
        self.answer_with_view(loaded, Follow::default(), responder).await;
        if matches!(request, TournamentRequest::Command(Command::Enter(_))) {
            // An entrant who comes back is told of the games that they forfeited while they were away.
            for slot in loaded.tournament.forfeits_of(player.id) {
                let report = loaded.tournament.report(slot, player.id, |player| loaded.roster.handle(player));
                report.into_iter().for_each(|report| socket.notify(report));
            }
        }
        Ok(())
    }

    /// If `follow` is given, this also subscribes or unsubscribes the socket.
    async fn answer_with_view(&mut self, loaded: &LoadedTournament, follow: Follow, responder: Responder) {
        let view = self.view(loaded);
        self.feed.record_reply(&view, follow, responder.socket());
        responder.answer_large(Ok(view)).await;
    }

    /// Has another tournament answer a request.
    async fn forward(&self, to: TournamentId, player: Arc<Player>, request: TournamentRequest, responder: Responder) {
        let request = RoutedRequest::Tournament(to, request);
        self.router.send(Envelope::Request { request, player: Some(player), responder }).await;
    }
}
