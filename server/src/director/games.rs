//! Between a tournament and its rooms: opening them, stopping them, and reading their results.

use futures::future::join_all;
use oxo_protocol::{GameId, Notice, Refusal, RoomId};

use super::{Director, Field};
use crate::actor::Mail;
use crate::create::open_room;
use crate::limits::REST;
use crate::room::{Kind, Names};
use crate::rooms;
use crate::store::{Labels, StoreError};
use crate::tournament::{Event, Slot};

impl Director {
    /// Holds each running game against its room in the store. Doing so twice does no harm.
    pub(super) async fn reconcile(&mut self, field: &mut Field) -> Result<(), Refusal> {
        let running: Vec<_> = field.tournament.running().collect();
        let look = |db: crate::store::Reader<'_>| {
            running.into_iter().map(|(slot, room)| Ok((slot, room, db.game(GameId { room, number: None })?))).collect()
        };
        let games: Vec<_> = self.app.store.read(look).await?;
        let mut events = Vec::new();
        for (slot, room, game) in games {
            match game.map(|game| (game.listing.tournament, game.listing.result())) {
                None => self.open(field, slot, room).await?,
                // The id that was drawn for it turned out to be another room's.
                Some((tournament, _)) if tournament != Some(self.id) => {
                    events.push(Event::Begun { slot, room: RoomId::random() })
                }
                Some((_, Some((seat, why)))) => {
                    events.push(
                        field.tournament.score(slot, seat.map(|seat| seat.index()), why, |it| field.is_online(it)),
                    );
                }
                Some((_, None)) => {
                    if let Some(ruling) = field.tournament.ruling_on(slot) {
                        rooms::send(&self.app, room, Mail::Ruling(ruling)).await;
                    }
                }
            }
        }
        self.enact(field, &events).await
    }

    /// Takes every step that is due.
    pub(super) async fn advance(&mut self, field: &mut Field) -> Result<(), Refusal> {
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

    async fn enact(&mut self, field: &mut Field, events: &[Event]) -> Result<(), Refusal> {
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

    async fn open(&self, Field { tournament, .. }: &Field, slot: Slot, room: RoomId) -> Result<(), Refusal> {
        match open_room(&self.app, Some(room), tournament.fixture(slot)?, Labels::default()).await {
            // The next look at the games sorts this out.
            Err(StoreError::Conflict) => return Ok(()),
            opened => opened?,
        };
        for (player, _) in tournament.seating(slot) {
            self.app.players.tell(player, Notice::Matched { room, tournament: Some(self.id) });
        }
        Ok(())
    }

    fn tell_result(&mut self, Field { tournament, roster }: &Field, slot: Slot) {
        for (player, kind) in tournament.seating(slot) {
            let report = tournament.report(slot, player, |player| roster.handle(player));
            report.into_iter().for_each(|report| roster.get(player).tell(report));
            self.resting.extend((kind == Kind::Person).then(|| (player, self.app.now() + REST)));
        }
    }
}
