//! Between a tournament and its rooms: opening them, stopping them, and reading their results.

use futures::future::join_all;
use oxo_protocol::{GameId, Notice, Refusal, RoomId, TournamentId};
use oxo_rules::Seat;

use super::{LoadedTournament, TournamentActor};
use crate::common::constants::TOURNAMENT_BREAK;
use crate::domain::room::{Ending, NameLookup, PlayerKind};
use crate::domain::tournament::{Event, Slot};
use crate::rooms;
use crate::rooms::actor::RoomMessage;
use crate::rooms::create::open_room;
use crate::store::{Reader, RoomMetadata, StoreError};

enum Progress {
    Unopened,
    Running,
    Ended(Option<Seat>, Ending),
    /// The room is damaged, or the id that was drawn for it turned out to be another's. The game needs a new one.
    Unusable,
}

fn progress(db: Reader<'_>, tournament: TournamentId, room: RoomId) -> Result<Progress, StoreError> {
    let result = match db.game(GameId { room, number: None }) {
        Ok(None) => return Ok(Progress::Unopened),
        Ok(Some(game)) if game.listing.tournament != Some(tournament) => return Ok(Progress::Unusable),
        Ok(Some(game)) => game.listing.result(),
        // The end of the game will write it anew.
        Err(StoreError::Unreadable(_)) => None,
        Err(error) => return Err(error),
    };
    Ok(match result {
        Some((winner, why)) => Progress::Ended(winner, why),
        // Nothing stops the clock of such a game but its end, or its room being set aside.
        None if db.clock_runs_in(room)? => Progress::Running,
        None => Progress::Unusable,
    })
}

impl TournamentActor {
    /// Holds each running game against its room in the store. Doing so twice does no harm.
    pub(super) async fn reconcile(&mut self, field: &mut LoadedTournament) -> Result<(), Refusal> {
        let running: Vec<_> = field.tournament.running().collect();
        let id = self.id;
        let look = move |db: Reader<'_>| {
            running.into_iter().map(|(slot, room)| Ok((slot, room, progress(db, id, room)?))).collect()
        };
        let games: Vec<_> = self.app.store.read(look).await?;
        let mut events = Vec::new();
        for (slot, room, progress) in games {
            match progress {
                Progress::Unopened => self.open(field, slot, room).await?,
                Progress::Unusable => events.push(Event::Begun { slot, room: RoomId::random() }),
                Progress::Ended(winner, why) => {
                    events.push(field.tournament.score(slot, winner.map(Seat::index), why, |it| field.is_online(it)));
                }
                Progress::Running => {
                    if let Some(adjudication) = field.tournament.adjudication_for(slot) {
                        rooms::send(&self.app, room, RoomMessage::Adjudication(adjudication)).await;
                    }
                }
            }
        }
        self.enact(field, &events).await
    }

    /// Takes every step that is due.
    pub(super) async fn advance(&mut self, field: &mut LoadedTournament) -> Result<(), Refusal> {
        loop {
            let now = self.app.now();
            self.resting.retain(|_, until| *until > now);
            let events = field.tournament.next_steps(
                |player| self.resting.contains_key(&player),
                |it| field.is_online(it),
                &mut rand::rng(),
            );
            if events.is_empty() {
                return Ok(());
            }
            self.enact(field, &events).await?;
        }
    }

    async fn enact(&mut self, field: &mut LoadedTournament, events: &[Event]) -> Result<(), Refusal> {
        self.commit(field, events).await?;
        let mut begun = Vec::new();
        for event in events {
            match *event {
                Event::Begun { slot, room } => begun.push((slot, room)),
                Event::Scored { slot, .. } => self.tell_result(field, slot),
                _ => {}
            }
        }
        join_all(begun.into_iter().map(|(slot, room)| self.open(field, slot, room))).await.into_iter().collect()
    }

    async fn open(
        &self,
        LoadedTournament { tournament, .. }: &LoadedTournament,
        slot: Slot,
        room: RoomId,
    ) -> Result<(), Refusal> {
        match open_room(&self.app, Some(room), tournament.room_events(slot)?, RoomMetadata::default()).await {
            // The next look at the games sorts this out.
            Err(StoreError::Conflict) => return Ok(()),
            opened => opened?,
        };
        for (player, _) in tournament.seating(slot) {
            self.app.players.tell(player, Notice::Matched { room, tournament: Some(self.id) });
        }
        Ok(())
    }

    fn tell_result(&mut self, LoadedTournament { tournament, roster }: &LoadedTournament, slot: Slot) {
        for (player, kind) in tournament.seating(slot) {
            let report = tournament.report(slot, player, |player| roster.handle(player));
            report.into_iter().for_each(|report| roster.get(player).tell(report));
            self.resting.extend((kind == PlayerKind::Person).then(|| (player, self.app.now() + TOURNAMENT_BREAK)));
        }
    }
}
