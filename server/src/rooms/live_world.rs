//! The real world that an actor lives in, as `simulation` is an unreal one.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{ErrorCode, GameId, Refusal, RoomId, Status};
use oxo_rules::Game;

use crate::app::App;
use crate::common::constants::RESTART_GRACE;
use crate::common::panics;
use crate::common::uptime::Uptime;
use crate::domain::room::{Room, Shelf};
use crate::outbound::Responder;
use crate::query::analysis::Question;
use crate::query::reminders;
use crate::query::rooms as archive;
use crate::rooms::actor::{HouseRules, Mail, Table, World};
use crate::routing::registry::Inbox;
use crate::store::{Append, StoreError, Tenure};
use crate::tournaments;

/// The world of a room that this server owns.
pub(super) struct Served {
    pub app: Arc<App>,
    pub tenure: Tenure,
}

impl World for Served {
    fn now(&self) -> Uptime {
        self.app.now().shifted(self.tenure.skew)
    }

    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send {
        self.app.store.clock.sleep_until(time.shifted(-self.tenure.skew))
    }

    fn rules(&self) -> HouseRules {
        let Self { app, tenure } = self;
        let settled_at = tenure.adopted_at.map_or(app.settled_at, |time| time.shifted(tenure.skew) + RESTART_GRACE);
        HouseRules { claim_after: app.claim_after, settled_at, has_chat: app.has_chat.load(Relaxed) }
    }

    async fn load(&self, room: RoomId) -> Result<Table, Refusal> {
        let mut loaded = archive::load(&self.app.store, &self.app.players, room).await;
        loaded.iter_mut().for_each(|table| table.hold.epoch = self.tenure.epoch);
        if loaded.as_ref().is_err_and(|refusal| refusal.code == ErrorCode::Damaged) {
            self.app.store.set_aside(room).await?;
        }
        loaded
    }

    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.app.store.append(append)
    }

    fn shelve(&self, game: GameId, shelf: Option<Shelf>) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.app.store.shelve(game, shelf)
    }

    fn release(&self, room: RoomId, inbox: &Inbox<Mail>) -> bool {
        self.app.rooms.release(room, inbox)
    }

    fn report(&self, room: &Room, before: Status) {
        if let Some(tournament) = room.tournament().filter(|_| room.status() == Status::Finished) {
            tournaments::wake(&self.app, tournament);
        }
        if let Some(player) = room.challenged().filter(|_| before == Status::Waiting) {
            let (app, room) = (Arc::clone(&self.app), room.id());
            tokio::spawn(async move { reminders::tell_challenge(&app.store, &app.players, player, room).await });
        }
    }

    fn hint(&self, game: Game, responder: Responder) {
        self.app.analyses.answer(Question::Hint(game), responder);
    }

    fn note_panic(&self) {
        panics::note("the room");
    }
}
