//! How the actor runs a tournament's games: it opens their rooms, adjudicates them, and reads their results.

use futures::future::join_all;
use oxo_protocol::{Detail, GameId, Notice, PlayerId, Refusal, RoomId, TournamentId};
use oxo_rules::Seat;

use super::actor::{LoadedTournament, TournamentActor};
use crate::common::constants::{LADDER_ARRIVAL_WAIT, TOURNAMENT_BREAK};
use crate::common::uptime::wall_ms;
use crate::domain::room::{Ending, NameLookup, PlayerKind};
use crate::domain::tournament::{Event, Slot, Tournament};
use crate::routing::Envelope;
use crate::store::{Reader, RoomMetadata, StoreError};

/// What the store says about the room of a game that the tournament has begun.
enum Progress {
    /// The room does not exist yet, for example because the server crashed just after logging its id.
    Unopened,
    Running,
    Ended(Option<Seat>, Ending, Option<Detail>),
    /// The room is damaged, or its random id belongs to another room. The game needs a new one.
    Unusable,
}

fn progress(db: Reader<'_>, tournament: TournamentId, room: RoomId) -> Result<Progress, StoreError> {
    let result = match db.game(GameId { room, number: None }) {
        Ok(None) => return Ok(Progress::Unopened),
        Ok(Some(game)) if game.listing.tournament != Some(tournament) => return Ok(Progress::Unusable),
        Ok(Some(game)) => game.listing.result().map(|result| (result, game.listing.detail)),
        // Only the game's row in the lists is damaged, and the end of the game rewrites that row.
        Err(StoreError::Unreadable(_)) => None,
        Err(error) => return Err(error),
    };
    Ok(match result {
        Some(((winner, why), detail)) => Progress::Ended(winner, why, detail),
        // A tournament game's clock stops only when the game ends, or when its room is marked as damaged.
        None if db.clock_runs_in(room)? => Progress::Running,
        None => Progress::Unusable,
    })
}

/// The people whose games `events` begin. Bots are left out, as they can play several games at once.
fn people_called_by(tournament: &Tournament, events: &[Event]) -> Vec<PlayerId> {
    let slots =
        events.iter().filter_map(|event| if let Event::Begun { slot, .. } = *event { Some(slot) } else { None });
    let players = slots.flat_map(|slot| tournament.seating(slot));
    players.filter(|&(_, kind)| kind == PlayerKind::Person).map(|(player, _)| player).collect()
}

impl TournamentActor {
    /// Compares each running game with its room in the store, and makes up any difference. It is idempotent.
    pub(super) async fn reconcile(&mut self, loaded: &mut LoadedTournament) -> Result<(), Refusal> {
        let running: Vec<_> = loaded.tournament.running().collect();
        let id = self.id;
        let read = move |db: Reader<'_>| {
            running.into_iter().map(|(slot, room)| Ok((slot, room, progress(db, id, room)?))).collect()
        };
        let games: Vec<_> = self.store.read_for_play(read).await?;
        let mut events = Vec::new();
        for (slot, room, progress) in games {
            match progress {
                Progress::Unopened => self.open(loaded, slot, room).await?,
                Progress::Unusable => events.push(Event::Begun { slot, room: RoomId::random() }),
                Progress::Ended(winner, why, detail) => {
                    events.push(loaded.tournament.score(slot, winner.map(Seat::index), why, detail));
                }
                Progress::Running => {
                    if let Some(adjudication) = loaded.tournament.adjudication_for(slot) {
                        self.router.send(Envelope::Adjudicate(room, adjudication)).await;
                    }
                }
            }
        }
        self.commit_and_open(loaded, &events).await
    }

    /// Takes every step that the schedule has due, such as pairing a round or beginning a game.
    pub(super) async fn advance(&mut self, loaded: &mut LoadedTournament) -> Result<(), Refusal> {
        for player in self.other_games.poll(&self.store, &self.players).await? {
            self.on_break.insert(player, self.now() + TOURNAMENT_BREAK);
        }
        if self.waits_for_more_bots(loaded) {
            return Ok(());
        }
        loop {
            let now = self.now();
            self.on_break.retain(|_, until| *until > now);
            let events = loaded.tournament.next_steps(
                |player| self.on_break.contains_key(&player) || self.other_games.is_waiting_for(player),
                |it| loaded.is_online(it),
                wall_ms(),
                &mut rand::rng(),
            );
            if events.is_empty() {
                return Ok(());
            }
            let people = people_called_by(&loaded.tournament, &events);
            if !self.other_games.start_waiting(&self.store, &self.players, people).await? {
                self.commit_and_open(loaded, &events).await?;
            }
        }
    }

    /// Whether a ladder that is between rounds has only just got enough bots for the next.
    fn waits_for_more_bots(&mut self, loaded: &LoadedTournament) -> bool {
        let (now, has_bots) = (self.now(), loaded.tournament.awaits_round(|player| loaded.is_online(player)));
        self.has_bots_since = has_bots.then(|| self.has_bots_since.unwrap_or(now));
        !loaded.tournament.is_busy() && self.has_bots_since.is_some_and(|since| now < since + LADDER_ARRIVAL_WAIT)
    }

    /// Commits `events`, and then opens the rooms that they call for.
    async fn commit_and_open(&mut self, loaded: &mut LoadedTournament, events: &[Event]) -> Result<(), Refusal> {
        self.commit(loaded, events).await?;
        let begun = |event: &Event| if let Event::Begun { slot, room } = *event { Some((slot, room)) } else { None };
        let rooms = events.iter().filter_map(begun).map(|(slot, room)| self.open(loaded, slot, room));
        join_all(rooms).await.into_iter().collect()
    }

    async fn open(
        &self,
        LoadedTournament { tournament, .. }: &LoadedTournament,
        slot: Slot,
        room: RoomId,
    ) -> Result<(), Refusal> {
        let reconnecting = self.reconnecting.clone().filter(|wait| self.now() < wait.end);
        match self.room_creator.open(room, tournament.room_events(slot)?, RoomMetadata::default(), reconnecting).await {
            // The id is in use. The next `reconcile` finds out whether it is by this game or by another room.
            Err(StoreError::Conflict) => return Ok(()),
            opened => opened?,
        };
        for (player, _) in tournament.seating(slot) {
            self.players.notify(player, Notice::Matched { room, tournament: Some(self.id) });
        }
        Ok(())
    }

    /// Tells both players a game's result, and starts a person's break.
    pub(super) fn send_result(&mut self, LoadedTournament { tournament, roster }: &LoadedTournament, slot: Slot) {
        for (player, kind) in tournament.seating(slot) {
            let report = tournament.report(slot, player, |player| roster.handle(player));
            report.into_iter().for_each(|report| roster.get(player).notify(report));
            self.on_break
                .extend((kind == PlayerKind::Person).then(|| (player, self.store.clock.now() + TOURNAMENT_BREAK)));
        }
    }
}
