//! The trait through which a room's actor reaches the time, the store and the other actors.

use std::time::Duration;

use oxo_protocol::{ChatLine, GameId, PlayerId, Refusal, RoomId, Status};

use crate::common::format::Format;
use crate::common::uptime::Uptime;
use crate::domain::room::{LobbyList, Room};
use crate::outbound::Responder;
use crate::query::{LoadedRoom, Question};
use crate::store::{Append, StoreError};

/// The clock, the store and the other actors, as a room sees them. The server implements this in `live_world.rs`.
/// `simulation` implements it with virtual time and injected faults, and so tests the same actor that serves players.
pub(crate) trait World: Send + Sync + 'static {
    fn now(&self) -> Uptime;
    /// Sleeps until `time`. It may return early, so the caller must look at the time again.
    fn sleep_until(&self, time: Uptime) -> impl Future<Output = ()> + Send;
    fn config(&self) -> RoomConfig;
    /// If a restart or a failover has interrupted the room's game, when this server took it over.
    fn interrupted_at(&self, room: RoomId) -> Option<Uptime>;
    /// Called once the room has stored what follows from that interruption.
    fn forget_interruption(&self, room: RoomId);
    /// When the server last stalled for so long that clients may have given up their sockets.
    fn last_long_stall(&self) -> Option<Uptime>;
    /// Rebuilds the room from its stored log, and reads its chat.
    fn load(&self, room: RoomId) -> impl Future<Output = Result<(LoadedRoom, Vec<ChatLine>), Refusal>> + Send;
    fn add_chat(&self, line: ChatLine) -> impl Future<Output = Result<(), StoreError>> + Send;
    /// Appends to the room's log. `Ok` means that it is committed. After an error it may or may not be.
    fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> + Send;
    /// Puts an unfinished game in one of the lobby's lists, or takes it out of the lobby.
    fn set_lobby_list(
        &self,
        game: GameId,
        list: Option<LobbyList>,
    ) -> impl Future<Output = Result<(), StoreError>> + Send;
    /// Called after a commit that changes the game's `Listing`, to tell whoever acts on that, such as a tournament.
    fn listing_changed(&self, room: &Room, status_before: Status);
    /// Answers a request for a hint in the background.
    fn hint(&self, asker: PlayerId, question: Question, responder: Responder);
    /// Called when the actor has caught a panic.
    fn record_panic(&self);
}

/// The settings that come from the server rather than from the room's own log.
#[derive(Clone, Copy)]
pub(crate) struct RoomConfig {
    /// How long the player to move must have been disconnected before the others may claim the game.
    pub claim_after: Duration,
    /// How long a clock waits for a player whom the server has cut off.
    pub reconnect_wait: Duration,
    /// The format of what may be stored.
    pub format: Format,
    pub has_chat: bool,
}
