//! The actor that owns one loaded room: a task that handles one message at a time.
//!
//! For each request it has the room decide, commits the resulting events, broadcasts them, and then replies. It waits
//! for the store, but never for a socket. After a failed commit or a panic its copy of the room may differ from the
//! log, so it drops that copy and loads the room again.

mod audience;
mod chat;
mod commit;
mod holds;
mod illegal_moves;
mod lag;
mod lobby_listing;
mod presence;
mod requests;
#[cfg(test)]
mod tests;
mod timeouts;
mod world;

use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use oxo_protocol::{ErrorCode, PlayerId, Refusal, Reply, RoomId};
use tracing::{Instrument, Span};

pub(crate) use world::{RoomConfig, World};

use crate::common::constants::{ROOM_IDLE_TIMEOUT, STORE_RETRY};
use crate::common::format::Format;
use crate::common::uptime::Uptime;
use crate::domain::room::Adjudication;
use crate::query::LoadedRoom;
use crate::routing::{Inbox, RoomMessage};
use crate::store::StoreError;
use audience::Audience;
use chat::ChatLog;
use commit::{Origin, remind_players};
use holds::HoldState;
use illegal_moves::IllegalMoves;
use lag::LagQuotas;
use presence::PresenceTracker;
use timeouts::Sender;

/// The state that is not in the room's log, and so survives when the room is dropped and loaded again.
///
/// The rare paths in its methods are boxed (`Box::pin`), because a task is as large as its largest future and there is
/// one task for every loaded room.
struct RoomActor<W> {
    world: W,
    id: RoomId,
    audience: Audience,
    presence: PresenceTracker,
    chat: ChatLog,
    holds: HoldState,
    lag_quotas: LagQuotas,
    /// Whether the store lists the game in the lobby. `None` until this actor has written that.
    is_in_lobby: Option<bool>,
    illegal_moves: Option<Box<IllegalMoves>>,
}

/// Runs a room's actor, until it has been idle for a while or its mailbox is dropped.
pub(crate) fn run(world: impl World, mut inbox: Inbox<RoomId, RoomMessage>) -> impl Future<Output = ()> + Send {
    let id = inbox.id;
    let (audience, presence, chat) = (Audience::new(id), PresenceTracker::new(world.now()), ChatLog::default());
    let (holds, lag_quotas) = (HoldState::default(), LagQuotas::full());
    let mut actor =
        RoomActor { world, id, audience, presence, chat, holds, lag_quotas, is_in_lobby: None, illegal_moves: None };
    // An `async fn` would keep two copies of its arguments in the task.
    async move {
        let mut loaded = None;
        while let Some(message) = actor.next_message(&mut inbox, loaded.as_deref()).await {
            loaded = AssertUnwindSafe(actor.handle(message, loaded)).catch_unwind().await.unwrap_or_else(|_| {
                actor.span().in_scope(|| actor.world.record_panic());
                None
            });
        }
    }
}

impl<W: World> RoomActor<W> {
    /// A log span that names the room. It is made on demand, as keeping one would cost memory and time for each move.
    fn span(&self) -> Span {
        tracing::error_span!(parent: None, "room", room = %self.id)
    }

    /// Waits for a message or for the next timer, which arrives as `Wake`. Returns `None` when the actor is to end.
    async fn next_message(
        &self,
        inbox: &mut Inbox<RoomId, RoomMessage>,
        loaded: Option<&LoadedRoom>,
    ) -> Option<Box<RoomMessage>> {
        let now = self.world.now();
        let unlist_at = loaded.and_then(|loaded| self.unlist_at(&loaded.room));
        let must_load = loaded.is_none() && (!self.audience.is_empty() || self.world.interrupted_at(self.id).is_some());
        let wake_at = match loaded {
            Some(loaded) => [self.next_clock_check(&loaded.room, now), self.presence.next_notice(), unlist_at]
                .into_iter()
                .flatten()
                .min(),
            // The room was dropped or could not be loaded, and has sockets to serve or clocks to hold.
            None => must_load.then(|| now + STORE_RETRY),
        };
        let may_unload = self.audience.is_empty() && unlist_at.is_none() && !must_load;
        let mut unload_at = may_unload.then(|| if loaded.is_some() { now + ROOM_IDLE_TIMEOUT } else { now });
        loop {
            tokio::select! {
                biased;
                message = inbox.recv() => return message,
                () = self.sleep_until(wake_at) => return Some(Box::new(RoomMessage::Wake)),
                () = self.sleep_until(unload_at) => if inbox.try_unregister() {
                    return None;
                },
            }
            unload_at = Some(self.world.now() + STORE_RETRY);
        }
    }

    async fn sleep_until(&self, time: Option<Uptime>) {
        match time {
            Some(time) => self.world.sleep_until(time).await,
            None => std::future::pending().await,
        }
    }

    /// Handles one message. It takes the room, if that is loaded, and returns it only if it still matches the store.
    async fn handle(&mut self, message: Box<RoomMessage>, loaded: Option<Box<LoadedRoom>>) -> Option<Box<LoadedRoom>> {
        // These take effect even if the room cannot be loaded.
        let (mut sender, mut cut_off) = (None, None);
        match &*message {
            RoomMessage::Request { player, responder, .. } => {
                sender = Some((player.id, Arc::clone(responder.socket())))
            }
            RoomMessage::SocketClosed(socket) => {
                cut_off = self.cut_off_by_closing(socket);
                self.audience.remove(socket);
            }
            RoomMessage::Renamed(who) => self.chat.rename(who),
            _ => {}
        }
        let mut loaded = match self.bring_up_to_date(loaded, sender.as_ref(), cut_off).await {
            Ok(loaded) => loaded,
            Err(refusal) => {
                self.refuse(*message, refusal);
                return None;
            }
        };
        let mut has_state = None;
        match *message {
            RoomMessage::Request { player, request, responder } => {
                has_state = sender.filter(|_| request.enters_room()).map(|(_, socket)| socket);
                self.serve(&mut loaded, player, request, responder).await.ok()?
            }
            RoomMessage::Hint { player, seen, responder } => self.hint(&loaded.room, player.id, seen, responder),
            RoomMessage::Renamed(who) if !loaded.room.seats_of(who.player).is_empty() => {
                // The room is loaded again because the stored names of seats at one screen may have been erased too.
                loaded = self.load().await.ok()?;
                self.audience.send_state(&loaded, self.world.now(), None);
            }
            RoomMessage::Adjudicate(adjudication) => Box::pin(self.adjudicate(&mut loaded, adjudication)).await.ok()?,
            RoomMessage::Close(responder) => {
                let (events, now) = (loaded.room.decide_closure(), self.world.now());
                Box::pin(self.commit(&mut loaded, events, now, Origin::default())).await.ok()?;
                responder.answer(Ok(Reply::Ok { seq: None }));
            }
            RoomMessage::Renamed(_) | RoomMessage::SocketClosed(_) | RoomMessage::Wake => {}
        }
        self.end_if_unwatched(&mut loaded).await.ok()?;
        self.publish_hold(&loaded, has_state.as_ref()).await.ok()?;
        self.presence.announce(&loaded.room, &self.audience, &self.world);
        self.update_lobby_listing(&loaded.room).await.ok()?;
        Some(loaded)
    }

    /// Answers a message for a room that cannot be loaded.
    fn refuse(&mut self, message: RoomMessage, refusal: Refusal) {
        if refusal.code != ErrorCode::Unavailable {
            // The room has expired or is damaged. Its sockets learn that with their next request.
            self.audience.clear();
            self.world.forget_interruption(self.id);
        }
        if let RoomMessage::Request { responder, .. }
        | RoomMessage::Hint { responder, .. }
        | RoomMessage::Close(responder) = message
        {
            responder.answer(Err(refusal.in_room(self.id, None)));
        }
    }

    async fn adjudicate(&mut self, loaded: &mut LoadedRoom, adjudication: Adjudication) -> Result<(), StoreError> {
        let events = loaded.room.decide_adjudication(adjudication).into_iter().collect();
        self.commit(loaded, events, self.world.now(), Origin::default()).await
    }

    /// Ends a game that only computer opponents are still playing, once nobody else is in the room.
    async fn end_if_unwatched(&mut self, loaded: &mut LoadedRoom) -> Result<(), StoreError> {
        let is_unwatched = |_: &_| self.audience.members().iter().all(|it| loaded.room.is_computer(it.player));
        match loaded.room.decide_unwatched().filter(is_unwatched) {
            Some(end) => Box::pin(self.commit(loaded, vec![end], self.world.now(), Origin::default())).await,
            None => Ok(()),
        }
    }

    /// Loads the room if need be, holds the clock of a player who was `cut_off`, and ends a turn that has run out.
    async fn bring_up_to_date(
        &mut self,
        loaded: Option<Box<LoadedRoom>>,
        sender: Option<&Sender>,
        cut_off: Option<(PlayerId, Range<Uptime>)>,
    ) -> Result<Box<LoadedRoom>, Refusal> {
        let mut loaded = match loaded {
            Some(loaded) => loaded,
            None => self.load().await?,
        };
        if let Some((player, wait)) = cut_off {
            loaded.room.mark_cut_off(loaded.room.seats_of(player), wait);
        }
        if loaded.room.next_deadline().is_some_and(|deadline| deadline <= self.world.now()) {
            let span = self.span();
            Box::pin(self.end_overdue_turn(&mut loaded, sender).instrument(span)).await?;
        }
        Ok(loaded)
    }

    fn load(&mut self) -> impl Future<Output = Result<Box<LoadedRoom>, Refusal>> {
        let span = self.span();
        Box::pin(self.load_from_store().instrument(span))
    }

    async fn load_from_store(&mut self) -> Result<Box<LoadedRoom>, Refusal> {
        let (mut loaded, chat) = self.world.load(self.id).await?;
        if self.world.config().format >= Format::V2 {
            self.chat = ChatLog::from(chat);
        }
        self.resume_hold(&mut loaded).await?;
        // The log holds events that were never broadcast if the actor is new, or if a commit that seemed to fail went
        // through.
        if loaded.room.seq() != self.audience.seq() {
            self.audience.send_state(&loaded, self.world.now(), None);
            self.holds.set_announced(&loaded.room, self.world.now());
            remind_players(&loaded);
        }
        Ok(Box::new(loaded))
    }
}
