//! The actor that owns one loaded tournament.
//!
//! Like a room's actor, it commits events before it tells anyone of them, and loads the log again after a failure or a
//! panic. It takes no game's result from a message: it reads results from the store. So a lost message only delays it,
//! and recovering from a restart needs no code of its own.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use oxo_protocol::{ErrorCode, PlayerId, Refusal, Reply, TournamentId};
use tracing::Instrument;

use super::other_games::OtherGames;
use crate::common::constants::{RECONCILE_INTERVAL, TICK};
use crate::common::panics::catch_panic;
use crate::common::uptime::Uptime;
use crate::domain::room::NameLookup;
use crate::domain::tournament::{Event, Tournament};
use crate::outbound::{Feed, Topic};
use crate::players::{Players, Roster};
use crate::query::no_such_tournament;
use crate::rooms::RoomCreator;
use crate::routing::{Inbox, Router, Spawn, TournamentMessage};
use crate::store::{ActorId, Ownership, Store, StoreError, TournamentAppend};

/// Starts tournament actors.
pub(crate) struct TournamentSpawner {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    /// How long games wait for entrants after a restart or a failover.
    pub reconnect_wait: Duration,
}

pub(super) struct TournamentActor {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub router: Arc<dyn Router>,
    pub room_creator: RoomCreator,
    pub id: TournamentId,
    /// The fencing epoch under which this node owns the tournament.
    epoch: i64,
    pub feed: Feed,
    /// The people who have a break between two games, and when it ends.
    pub on_break: HashMap<PlayerId, Uptime>,
    pub other_games: OtherGames,
    /// When to read the running games' results from the store next. Zero means at once.
    pub reconcile_at: Uptime,
    /// After a restart or a failover, the time in which entrants may still be reconnecting.
    pub reconnecting: Option<Range<Uptime>>,
    /// Since when a ladder has had enough bots online for a round.
    pub has_bots_since: Option<Uptime>,
}

/// A tournament's state, with its organiser and entrants.
pub(super) struct LoadedTournament {
    pub tournament: Tournament,
    pub roster: Roster,
}

impl Spawn<TournamentId, TournamentMessage> for TournamentSpawner {
    fn spawn(&self, inbox: Inbox<TournamentId, TournamentMessage>, ownership: Ownership, router: Arc<dyn Router>) {
        let (store, players) = (Arc::clone(&self.store), Arc::clone(&self.players));
        let reconnecting = store.interrupted_at(ActorId::Tournament(inbox.id)).map(|at| at..at + self.reconnect_wait);
        store.forget_interruption(ActorId::Tournament(inbox.id));
        let actor = TournamentActor {
            room_creator: RoomCreator { store: store.clone(), players: players.clone(), router: router.clone() },
            store,
            players,
            router,
            id: inbox.id,
            epoch: ownership.epoch,
            feed: Feed::new(Topic::Tournament(inbox.id)),
            on_break: HashMap::new(),
            other_games: OtherGames::default(),
            reconcile_at: Uptime::default(),
            reconnecting,
            has_bots_since: None,
        };
        let span = tracing::error_span!(parent: None, "tournament", tournament = %inbox.id);
        tokio::spawn(actor.run(inbox).instrument(span));
    }
}

impl LoadedTournament {
    pub(super) fn is_online(&self, player: PlayerId) -> bool {
        self.roster.get(player).is_online()
    }

    fn has_work(&self) -> bool {
        self.tournament.is_busy() || self.tournament.awaits_round(|player| self.is_online(player))
    }
}

impl TournamentActor {
    /// Takes a step for each message, and for each [`TICK`] without one. It ends when it has no work and no followers.
    async fn run(mut self, mut inbox: Inbox<TournamentId, TournamentMessage>) {
        let (mut loaded, mut has_work) = (None, true);
        loop {
            let message = match tokio::time::timeout(TICK, inbox.recv()).await {
                Ok(Some(message)) => Some(*message),
                Ok(None) => return,
                Err(_) if !has_work && !self.feed.has_followers() && inbox.try_unregister() => return,
                Err(_) => None,
            };
            match catch_panic("the tournament", self.step(message, loaded.take())).await {
                Some(Ok(current)) => has_work = loaded.insert(current).has_work(),
                Some(Err(refusal)) => has_work = refusal.code == ErrorCode::Unavailable,
                None => has_work = true,
            }
        }
    }

    /// Handles a message, if there is one, and then does whatever is due. It takes the tournament, if that is loaded,
    /// and returns it only if it still matches the store.
    async fn step(
        &mut self,
        message: Option<TournamentMessage>,
        loaded: Option<LoadedTournament>,
    ) -> Result<LoadedTournament, Refusal> {
        let loaded = match loaded {
            Some(loaded) => Ok(loaded),
            None => self.load().await,
        };
        let mut loaded = match (loaded, message) {
            (
                Err(refusal),
                Some(TournamentMessage::Request { responder, .. } | TournamentMessage::Close(responder)),
            ) => {
                responder.answer(Err(refusal.clone()));
                return Err(refusal);
            }
            (Ok(mut loaded), Some(TournamentMessage::Request { player, request, responder })) => {
                self.serve(&mut loaded, player, request, responder).await?;
                loaded
            }
            (Ok(mut loaded), Some(TournamentMessage::Close(responder))) => {
                let events = loaded.tournament.decide_closure();
                self.commit(&mut loaded, &events).await?;
                self.reconcile_at = Uptime::default();
                responder.answer(Ok(Reply::Ok { seq: None }));
                loaded
            }
            (loaded, Some(TournamentMessage::Wake)) => {
                self.reconcile_at = Uptime::default();
                loaded?
            }
            (loaded, None) => loaded?,
        };
        if self.now() >= self.reconcile_at {
            self.reconcile(&mut loaded).await?;
            self.reconcile_at = self.now() + RECONCILE_INTERVAL;
        }
        self.advance(&mut loaded).await?;
        let now = self.now();
        if self.feed.is_due(now) {
            self.feed.publish(self.view(&loaded), now);
        }
        Ok(loaded)
    }

    /// The tournament as clients see it.
    pub(super) fn view(&self, loaded: &LoadedTournament) -> Reply {
        let mut view = loaded.tournament.view(|it| loaded.roster.handle(it), |it| loaded.is_online(it));
        view.entrants.iter_mut().for_each(|entrant| entrant.busy = self.other_games.is_waiting_for(entrant.who.player));
        Reply::Tournament(Box::new(view))
    }

    pub(super) fn now(&self) -> Uptime {
        self.store.clock.now()
    }

    async fn load(&self) -> Result<LoadedTournament, Refusal> {
        let id = self.id;
        let tournament =
            self.store.read_for_play(move |db| Ok(Tournament::replay(id, &db.tournament_log(id)?)?)).await?;
        let tournament = tournament.ok_or_else(|| no_such_tournament(id))?;
        Ok(LoadedTournament { roster: self.players.load_roster(&self.store, tournament.members()).await?, tournament })
    }

    /// Applies `events`, commits them, and tells the entrants whom they concern. After an error, `loaded` may be ahead of
    /// the store and must be dropped.
    pub(super) async fn commit(&mut self, loaded: &mut LoadedTournament, events: &[Event]) -> Result<(), StoreError> {
        if events.is_empty() {
            return Ok(());
        }
        let stored = Vec::from_iter(events.iter().map(|event| event.clone().fit_to(self.store.format())));
        let before = loaded.tournament.known();
        stored.iter().try_for_each(|event| loaded.tournament.apply(event))?;
        let mut append = TournamentAppend::new(&loaded.tournament, stored);
        append.epoch = Some(self.epoch);
        self.store.append_to_tournament(append).await?;
        for event in events {
            if let Event::Scored { slot, .. } = *event {
                self.send_result(loaded, slot);
            }
        }
        let updates = loaded.tournament.updates_since(&before, |player| loaded.roster.handle(player));
        updates.into_iter().for_each(|(to, notice)| self.players.notify(to, notice));
        Ok(())
    }
}
