//! Starts a room's actor in the running server, with the real clock, store and router as its [`World`].

use std::sync::Arc;
use std::time::Duration;

use oxo_protocol::{ChatLine, ErrorCode, GameId, PlayerId, Refusal, RoomId, Status};

use super::actor::{self, RoomConfig, World};
use crate::common::panics;
use crate::common::uptime::Uptime;
use crate::domain::room::{LobbyList, Room};
use crate::outbound::Responder;
use crate::players::Players;
use crate::query::{Analyses, LoadedRoom, Question, load_room, reminders};
use crate::routing::{Envelope, Inbox, RoomMessage, Router, Spawn};
use crate::store::{ActorId, Append, Ownership, Store, StoreError};

/// Starts room actors, and holds what they all use.
#[derive(Clone)]
pub(crate) struct RoomSpawner {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub analyses: Analyses,
    /// See [`Config::claim_after`](crate::Config::claim_after).
    pub claim_after: Duration,
    pub reconnect_wait: Duration,
}

impl Spawn<RoomId, RoomMessage> for RoomSpawner {
    fn spawn(&self, inbox: Inbox<RoomId, RoomMessage>, ownership: Ownership, router: Arc<dyn Router>) {
        let world = LiveWorld { shared: self.clone(), router, ownership };
        tokio::spawn(actor::run(world, inbox));
    }
}

struct LiveWorld {
    shared: RoomSpawner,
    router: Arc<dyn Router>,
    /// The fencing epoch under which this node owns the room, and the offset of the room's time from this node's.
    ownership: Ownership,
}

impl World for LiveWorld {
    fn now(&self) -> Uptime {
        self.shared.store.clock.now().shifted(self.ownership.skew)
    }

    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send {
        self.shared.store.clock.sleep_until(time.shifted(-self.ownership.skew))
    }

    fn config(&self) -> RoomConfig {
        let RoomSpawner { claim_after, reconnect_wait, ref store, .. } = self.shared;
        RoomConfig { claim_after, reconnect_wait, format: store.format(), has_chat: store.has_chat() }
    }

    fn interrupted_at(&self, room: RoomId) -> Option<Uptime> {
        self.shared.store.interrupted_at(ActorId::Room(room)).map(|time| time.shifted(self.ownership.skew))
    }

    fn forget_interruption(&self, room: RoomId) {
        self.shared.store.forget_interruption(ActorId::Room(room));
    }

    fn last_long_stall(&self) -> Option<Uptime> {
        self.shared.store.clock.last_long_stall().map(|time| time.shifted(self.ownership.skew))
    }

    async fn load(&self, room: RoomId) -> Result<(LoadedRoom, Vec<ChatLine>), Refusal> {
        match load_room(&self.shared.store, &self.shared.players, room).await {
            Ok((mut loaded, chat)) => {
                loaded.fence.epoch = self.ownership.epoch;
                Ok((loaded, chat))
            }
            Err(refusal) => {
                if refusal.code == ErrorCode::Damaged {
                    self.shared.store.mark_damaged(room).await?;
                }
                Err(refusal)
            }
        }
    }

    async fn add_chat(&self, line: ChatLine) -> Result<(), StoreError> {
        self.shared.store.add_chat(line).await
    }

    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send {
        self.shared.store.append(append)
    }

    async fn set_lobby_list(&self, game: GameId, list: Option<LobbyList>) -> Result<(), StoreError> {
        self.shared.store.set_lobby_list(game, list).await
    }

    fn listing_changed(&self, room: &Room, status_before: Status) {
        if room.status() == Status::Finished && status_before != Status::Finished {
            self.shared.store.archive_later(room.id());
        }
        if let Some(tournament) = room.tournament().filter(|_| room.status() == Status::Finished) {
            self.router.send_in_background(Envelope::WakeTournament(tournament));
        }
        if let Some(player) = room.challenged().filter(|_| status_before == Status::Waiting) {
            let (store, players, room) = (Arc::clone(&self.shared.store), Arc::clone(&self.shared.players), room.id());
            tokio::spawn(async move { reminders::send_challenge(&store, &players, player, room).await });
        }
    }

    fn hint(&self, asker: PlayerId, question: Question, responder: Responder) {
        self.shared.analyses.answer(asker, question, responder);
    }

    fn record_panic(&self) {
        panics::record("the room");
    }
}
