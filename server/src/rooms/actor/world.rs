//! All that an actor needs from outside itself. The server is one such world, and the simulation another.

use std::time::Duration;

use oxo_protocol::{GameId, Refusal, RoomId, Status};
use oxo_rules::Game;

use super::{LoadedRoom, RoomMessage};
use crate::common::uptime::Uptime;
use crate::domain::room::{LobbyList, Room};
use crate::outbound::Responder;
use crate::routing::registry::Inbox;
use crate::store::{Append, StoreError};

pub(crate) trait World: Send + Sync + 'static {
    fn now(&self) -> Uptime;
    /// It may end early.
    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send;
    fn rules(&self) -> RoomConfig;
    fn load(&self, room: RoomId) -> impl Future<Output = Result<LoadedRoom, Refusal>> + Send;
    /// `Ok` means committed; after an error it may or may not be.
    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send;
    fn set_lobby_list(
        &self,
        game: GameId,
        lobby_list: Option<LobbyList>,
    ) -> impl Future<Output = Result<(), StoreError>> + Send;
    /// Whether the actor may end, because no mail can reach it any more.
    fn release(&self, room: RoomId, inbox: &Inbox<RoomMessage>) -> bool;
    /// Tells those outside the room whom a change of its status concerns.
    fn report(&self, room: &Room, before: Status);
    fn hint(&self, game: Game, responder: Responder);
    /// The actor has survived a panic.
    fn note_panic(&self);
}

/// What the operator has set for every room.
#[derive(Clone, Copy)]
pub(crate) struct RoomConfig {
    pub claim_after: Duration,
    /// Until then no game of a tournament is lost on time, as its players are still connecting after a restart.
    pub settled_at: Uptime,
    pub has_chat: bool,
}
