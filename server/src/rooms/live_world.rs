//! The real world that an actor lives in, as `simulation` is an unreal one.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{ErrorCode, GameId, Refusal, RoomId, Status};
use oxo_rules::Game;

use crate::app::App;
use crate::common::constants::RESTART_GRACE;
use crate::common::panics;
use crate::common::uptime::Uptime;
use crate::domain::room::{LobbyList, Room};
use crate::outbound::Responder;
use crate::query::analysis::Question;
use crate::query::reminders;
use crate::query::rooms as archive;
use crate::rooms::actor::{LoadedRoom, RoomConfig, RoomMessage, World};
use crate::routing::registry::Inbox;
use crate::store::{Append, Ownership, StoreError};
use crate::tournaments;

/// The world of a room that this server owns.
pub(super) struct LiveWorld {
    pub app: Arc<App>,
    pub ownership: Ownership,
}

impl World for LiveWorld {
    fn now(&self) -> Uptime {
        self.app.now().shifted(self.ownership.skew)
    }

    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send {
        self.app.store.clock.sleep_until(time.shifted(-self.ownership.skew))
    }

    fn rules(&self) -> RoomConfig {
        let Self { app, ownership } = self;
        let settled_at =
            ownership.adopted_at.map_or(app.settled_at, |time| time.shifted(ownership.skew) + RESTART_GRACE);
        RoomConfig { claim_after: app.claim_after, settled_at, has_chat: app.has_chat.load(Relaxed) }
    }

    async fn load(&self, room: RoomId) -> Result<LoadedRoom, Refusal> {
        let mut loaded = archive::load(&self.app.store, &self.app.players, room).await;
        loaded.iter_mut().for_each(|table| table.fence.epoch = self.ownership.epoch);
        if loaded.as_ref().is_err_and(|refusal| refusal.code == ErrorCode::Damaged) {
            self.app.store.mark_damaged(room).await?;
        }
        loaded
    }

    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.app.store.append(append)
    }

    fn set_lobby_list(
        &self,
        game: GameId,
        lobby_list: Option<LobbyList>,
    ) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.app.store.set_lobby_list(game, lobby_list)
    }

    fn release(&self, room: RoomId, inbox: &Inbox<RoomMessage>) -> bool {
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
