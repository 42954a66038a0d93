//! The actor that owns one loaded room: a task that handles one message at a time.
//!
//! For each request it has the room decide, commits the resulting events, broadcasts them, and then replies. It waits
//! for the store, but never for a socket. After a failed commit or a panic its copy of the room may differ from the
//! log, so it drops that copy and loads the room again.

mod audience;
mod chat;
mod lobby_listing;
mod presence;
mod requests;
#[cfg(test)]
mod tests;
mod world;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use oxo_protocol::{ErrorCode, PlayerId, Refusal, Reply, RoomId, ServerMessage};

pub(crate) use world::{RoomConfig, World};

use crate::common::constants::{ROOM_IDLE_TIMEOUT, STORE_RETRY};
use crate::common::uptime::Uptime;
use crate::domain::room::{Adjudication, Entry, Event, Room};
use crate::outbound::{SocketHandle, frame};
use crate::query::LoadedRoom;
use crate::routing::{Inbox, RoomMessage};
use crate::store::{Append, StoreError};
use audience::Audience;
use chat::ChatLog;
use presence::PresenceTracker;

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
    /// Whether the store lists the game in the lobby. `None` until this actor has written that.
    is_in_lobby: Option<bool>,
    /// In a tournament game, one entry for each illegal move by a bot.
    illegal_moves: Vec<PlayerId>,
}

/// Runs a room's actor, until it has been idle for a while or its mailbox is dropped.
pub(crate) fn run(world: impl World, inbox: Inbox<RoomId, RoomMessage>) -> impl Future<Output = ()> + Send {
    let id = inbox.id;
    let (audience, presence, chat) = (Audience::new(id), PresenceTracker::new(world.now()), ChatLog::default());
    RoomActor { world, id, audience, presence, chat, is_in_lobby: None, illegal_moves: Vec::new() }.run(inbox)
}

impl<W: World> RoomActor<W> {
    async fn run(mut self, mut inbox: Inbox<RoomId, RoomMessage>) {
        let mut loaded = None;
        while let Some(message) = self.next_message(&mut inbox, loaded.as_deref()).await {
            loaded = AssertUnwindSafe(self.handle(message, loaded)).catch_unwind().await.unwrap_or_else(|_| {
                self.world.record_panic();
                None
            });
        }
    }

    /// Waits for a message or for the next timer, which arrives as `Wake`. Returns `None` when the actor is to end.
    async fn next_message(
        &self,
        inbox: &mut Inbox<RoomId, RoomMessage>,
        loaded: Option<&LoadedRoom>,
    ) -> Option<Box<RoomMessage>> {
        let now = self.world.now();
        let unlist_at = loaded.and_then(|loaded| self.unlist_at(&loaded.room));
        let wake_at = match loaded {
            Some(loaded) => {
                [self.deadline(&loaded.room), self.presence.next_notice(), unlist_at].into_iter().flatten().min()
            }
            // The room was dropped or could not be loaded, and its sockets are waiting for it.
            None => (!self.audience.is_empty()).then(|| now + STORE_RETRY),
        };
        let may_unload = self.audience.is_empty() && unlist_at.is_none();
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

    /// When the player to move loses on time, if a clock is running.
    fn deadline(&self, room: &Room) -> Option<Uptime> {
        room.next_deadline()
            .map(|time| if room.tournament().is_some() { time.max(self.world.config().grace_until) } else { time })
    }

    async fn sleep_until(&self, time: Option<Uptime>) {
        match time {
            Some(time) => self.world.sleep_until(time).await,
            None => std::future::pending().await,
        }
    }

    /// Handles one message. It takes the room, if that is loaded, and returns it only if it still matches the store.
    async fn handle(&mut self, message: Box<RoomMessage>, loaded: Option<Box<LoadedRoom>>) -> Option<Box<LoadedRoom>> {
        // These two take effect even if the room cannot be loaded.
        match &*message {
            RoomMessage::SocketClosed(socket) => self.audience.remove(socket),
            RoomMessage::Renamed(who) => self.chat.rename(who),
            _ => {}
        }
        let mut loaded = match self.bring_up_to_date(loaded).await {
            Ok(loaded) => loaded,
            Err(refusal) => {
                self.refuse(*message, refusal);
                return None;
            }
        };
        match *message {
            RoomMessage::Request { player, request, responder } => {
                self.serve(&mut loaded, player, request, responder).await.ok()?
            }
            RoomMessage::Hint { player, seen, responder } => match loaded.room.position_for_hint(player.id, seen) {
                Ok(game) => self.world.hint(game, responder),
                Err(why) => responder.answer(Err(Refusal::from(why).in_room(self.id, Some(loaded.room.seq())))),
            },
            RoomMessage::Renamed(who) if !loaded.room.seats_of(who.player).is_empty() => {
                // The room is loaded again because the stored names of seats at one screen may have been erased too.
                loaded = Box::pin(self.load()).await.ok()?;
                self.audience.send_state(&loaded, self.world.now());
            }
            RoomMessage::Adjudicate(adjudication) => Box::pin(self.adjudicate(&mut loaded, adjudication)).await.ok()?,
            RoomMessage::Close(responder) => {
                let (events, now) = (loaded.room.decide_closure(), self.world.now());
                Box::pin(self.commit(&mut loaded, events, now, None)).await.ok()?;
                responder.answer(Ok(Reply::Ok { seq: None }));
            }
            RoomMessage::Renamed(_) | RoomMessage::SocketClosed(_) | RoomMessage::Wake => {}
        }
        self.presence.announce(&loaded.room, &self.audience, &self.world);
        self.update_lobby_listing(&loaded.room).await.ok()?;
        Some(loaded)
    }

    /// Answers a message for a room that cannot be loaded.
    fn refuse(&mut self, message: RoomMessage, refusal: Refusal) {
        if refusal.code != ErrorCode::Unavailable {
            // The room has expired or is damaged. Its sockets learn that with their next request.
            self.audience.clear();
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
        self.commit(loaded, events, self.world.now(), None).await
    }

    /// Loads the room if need be, and commits a loss on time that is due, so that no late move can come before it.
    async fn bring_up_to_date(&mut self, loaded: Option<Box<LoadedRoom>>) -> Result<Box<LoadedRoom>, Refusal> {
        let mut loaded = match loaded {
            Some(loaded) => loaded,
            None => Box::pin(self.load()).await?,
        };
        let now = self.world.now();
        if let Some(timeout) = loaded.room.decide_timeout(now).filter(|_| self.deadline(&loaded.room) <= Some(now)) {
            Box::pin(self.commit(&mut loaded, vec![timeout], now, None)).await?;
        }
        Ok(loaded)
    }

    async fn load(&mut self) -> Result<Box<LoadedRoom>, Refusal> {
        let loaded = self.world.load(self.id).await?;
        // The log holds events that were never broadcast if the actor is new, or if a commit that seemed to fail went
        // through.
        if loaded.room.seq() != self.audience.seq() {
            self.audience.send_state(&loaded, self.world.now());
            remind_players(&loaded);
        }
        Ok(Box::new(loaded))
    }

    /// Applies `events`, commits them, and only then broadcasts them to every socket but `except`. After an error,
    /// `loaded` may be ahead of the store and must be dropped.
    async fn commit(
        &mut self,
        loaded: &mut LoadedRoom,
        events: Vec<Event>,
        at: Uptime,
        except: Option<&Arc<SocketHandle>>,
    ) -> Result<(), StoreError> {
        if events.is_empty() {
            return Ok(());
        }
        let (status_before, changes_listing) = (loaded.room.status(), events.iter().any(Event::changes_listing));
        let entries: Vec<_> = events.into_iter().map(|event| Entry { at, event }).collect();
        let mut frames = Vec::new();
        for entry in &entries {
            loaded.room.apply(entry)?;
            let event = loaded.room.wire_event(entry, &loaded.roster);
            frames.extend(event.map(|event| frame(&ServerMessage::Event(event))));
        }
        self.world.append(Append::new(&loaded.room, loaded.fence, entries)).await?;
        self.audience.send_events(&frames, loaded.room.seq(), except);
        remind_players(loaded);
        if changes_listing {
            // The commit has rewritten the listing, which puts a game that belongs in the lobby back there.
            self.is_in_lobby = Some(true);
            self.world.listing_changed(&loaded.room, status_before);
        }
        Ok(())
    }
}

/// Sends a reminder to each player whose move or answer the room now waits for.
fn remind_players(LoadedRoom { room, roster, .. }: &LoadedRoom) {
    room.players_to_act().for_each(|player| roster.get(player).remind(room.id()));
}
