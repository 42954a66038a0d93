//! The task that owns a loaded room. It decides, commits, broadcasts and replies, one request at a time.
//!
//! It waits for the store but never for a socket. Whenever it cannot be sure of its room, after a failed commit or
//! a panic, it drops it and loads it again from the log.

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
use oxo_protocol::{ErrorCode, Handle, PlayerId, Refusal, Reply, RoomId, Seq, ServerMessage};

pub(crate) use requests::RoomRequest;
pub(crate) use world::{RoomConfig, World};

use crate::common::constants::{ROOM_IDLE_TIMEOUT, STORE_RETRY};
use crate::common::uptime::Uptime;
use crate::domain::room::{Adjudication, Entry, Event, Room};
use crate::outbound::{Responder, SocketHandle, frame};
use crate::players::{Player, Roster};
use crate::routing::registry::Inbox;
use crate::store::{Append, Fence, StoreError};
use audience::Audience;
use chat::ChatLog;
use presence::PresenceTracker;

/// A room, the players in its seats, and where the store keeps it.
pub(crate) struct LoadedRoom {
    pub room: Room,
    pub roster: Roster,
    pub fence: Fence,
}

pub(crate) enum RoomMessage {
    Request {
        player: Arc<Player>,
        ask: RoomRequest,
        responder: Responder,
    },
    /// The analyst answers this, if the room allows it.
    Hint {
        player: Arc<Player>,
        seen: Seq,
        responder: Responder,
    },
    /// This socket has closed.
    Gone(Arc<SocketHandle>),
    /// This player has a new name.
    Renamed(Handle),
    /// From a tournament.
    Adjudication(Adjudication),
    /// From the operator.
    Close(Responder),
    /// Time may have brought something about.
    Wake,
}

struct Actor<W> {
    world: W,
    id: RoomId,
    audience: Audience,
    attendance: PresenceTracker,
    chat: ChatLog,
    /// Whether the store has the game in the lobby, if that is known.
    is_shown: Option<bool>,
    /// In a tournament, who made each illegal move.
    fouls: Vec<PlayerId>,
}

pub(crate) fn run(world: impl World, id: RoomId, inbox: Inbox<RoomMessage>) -> impl Future<Output = ()> + Send {
    let (audience, attendance, chat) = (Audience::new(id), PresenceTracker::new(world.now()), ChatLog::default());
    Actor { world, id, audience, attendance, chat, is_shown: None, fouls: Vec::new() }.run(inbox)
}

impl<W: World> Actor<W> {
    async fn run(mut self, mut inbox: Inbox<RoomMessage>) {
        let mut table = None;
        while let Some(mail) = self.next_mail(&mut inbox, table.as_deref()).await {
            table = AssertUnwindSafe(self.handle(mail, table)).catch_unwind().await.unwrap_or_else(|_| {
                self.world.note_panic();
                None
            });
        }
    }

    /// Returns `None` when the actor is to end.
    async fn next_mail(&self, inbox: &mut Inbox<RoomMessage>, table: Option<&LoadedRoom>) -> Option<Box<RoomMessage>> {
        let now = self.world.now();
        let hide_at = table.and_then(|table| self.hide_at(&table.room));
        let wake_at = match table {
            Some(table) => {
                [self.deadline(&table.room), self.attendance.next_notice(), hide_at].into_iter().flatten().min()
            }
            None => (!self.audience.is_empty()).then(|| now + STORE_RETRY),
        };
        let may_unload = self.audience.is_empty() && hide_at.is_none();
        let mut unload_at = may_unload.then(|| if table.is_some() { now + ROOM_IDLE_TIMEOUT } else { now });
        loop {
            tokio::select! {
                biased;
                mail = inbox.recv() => return mail,
                () = self.until(wake_at) => return Some(Box::new(RoomMessage::Wake)),
                () = self.until(unload_at) => if self.world.release(self.id, inbox) {
                    return None;
                },
            }
            unload_at = Some(self.world.now() + STORE_RETRY);
        }
    }

    fn deadline(&self, room: &Room) -> Option<Uptime> {
        room.next_deadline()
            .map(|time| if room.tournament().is_some() { time.max(self.world.rules().settled_at) } else { time })
    }

    async fn until(&self, time: Option<Uptime>) {
        match time {
            Some(time) => self.world.sleep_until(time).await,
            None => std::future::pending().await,
        }
    }

    /// Takes the room if it is loaded, and gives it back if it is still known to match the store.
    async fn handle(&mut self, mail: Box<RoomMessage>, table: Option<Box<LoadedRoom>>) -> Option<Box<LoadedRoom>> {
        match &*mail {
            RoomMessage::Gone(peer) => self.audience.remove(peer),
            RoomMessage::Renamed(who) => self.chat.rename(who),
            _ => {}
        }
        let mut table = match self.bring_up_to_date(table).await {
            Ok(table) => table,
            Err(refusal) => {
                if refusal.code != ErrorCode::Unavailable {
                    // It has expired or is damaged. Those who were in it learn that as they ask for it again.
                    self.audience.dismiss();
                }
                if let RoomMessage::Request { responder, .. }
                | RoomMessage::Hint { responder, .. }
                | RoomMessage::Close(responder) = *mail
                {
                    responder.answer(Err(refusal.in_room(self.id, None)));
                }
                return None;
            }
        };
        match *mail {
            RoomMessage::Request { player, ask, responder } => {
                self.serve(&mut table, player, ask, responder).await.ok()?
            }
            RoomMessage::Hint { player, seen, responder } => match table.room.position_for_hint(player.id, seen) {
                Ok(game) => self.world.hint(game, responder),
                Err(why) => responder.answer(Err(Refusal::from(why).in_room(self.id, Some(table.room.seq())))),
            },
            RoomMessage::Renamed(who) if !table.room.seats_of(who.player).is_empty() => {
                // Loaded again, as the names of its seats may have been erased too.
                table = Box::pin(self.load()).await.ok()?;
                self.audience.resync(&table, self.world.now());
            }
            RoomMessage::Adjudication(adjudication) => Box::pin(self.enforce(&mut table, adjudication)).await.ok()?,
            RoomMessage::Close(responder) => {
                let (events, now) = (table.room.decide_closure(), self.world.now());
                Box::pin(self.commit(&mut table, events, now, None)).await.ok()?;
                responder.answer(Ok(Reply::Ok { seq: None }));
            }
            RoomMessage::Renamed(_) | RoomMessage::Gone(_) | RoomMessage::Wake => {}
        }
        self.attendance.announce(&table.room, &self.audience, &self.world);
        self.keep_lobby_true(&table.room).await.ok()?;
        Some(table)
    }

    async fn enforce(&mut self, table: &mut LoadedRoom, adjudication: Adjudication) -> Result<(), StoreError> {
        let events = table.room.decide_adjudication(adjudication).into_iter().collect();
        self.commit(table, events, self.world.now(), None).await
    }

    /// Loads the room if need be, and lets a clock that has run out take effect before anything else can.
    async fn bring_up_to_date(&mut self, table: Option<Box<LoadedRoom>>) -> Result<Box<LoadedRoom>, Refusal> {
        let mut table = match table {
            Some(table) => table,
            None => Box::pin(self.load()).await?,
        };
        let now = self.world.now();
        if let Some(timeout) = table.room.decide_timeout(now).filter(|_| self.deadline(&table.room) <= Some(now)) {
            Box::pin(self.commit(&mut table, vec![timeout], now, None)).await?;
        }
        Ok(table)
    }

    async fn load(&mut self) -> Result<Box<LoadedRoom>, Refusal> {
        let table = self.world.load(self.id).await?;
        // The log may hold more than was announced: the room is new, or a commit that seemed to fail went through.
        if table.room.seq() != self.audience.seq() {
            self.audience.resync(&table, self.world.now());
            remind(&table);
        }
        Ok(Box::new(table))
    }

    /// Nobody hears of the events before the store has them. After an error, `table` is ahead of the store.
    async fn commit(
        &mut self,
        table: &mut LoadedRoom,
        events: Vec<Event>,
        at: Uptime,
        unless: Option<&Arc<SocketHandle>>,
    ) -> Result<(), StoreError> {
        if events.is_empty() {
            return Ok(());
        }
        let (before, relists) = (table.room.status(), events.iter().any(Event::changes_listing));
        let entries: Vec<_> = events.into_iter().map(|event| Entry { at, event }).collect();
        let mut frames = Vec::new();
        for entry in &entries {
            table.room.apply(entry)?;
            frames.extend(table.room.wire_event(entry, &table.roster).map(|event| frame(&ServerMessage::Event(event))));
        }
        self.world.append(Append::new(&table.room, table.fence, entries)).await?;
        self.audience.announce(&frames, table.room.seq(), unless);
        remind(table);
        if relists {
            self.is_shown = Some(true);
            self.world.report(&table.room, before);
        }
        Ok(())
    }
}

fn remind(LoadedRoom { room, roster, .. }: &LoadedRoom) {
    room.players_to_act().for_each(|player| roster.get(player).remind_of(room.id()));
}
