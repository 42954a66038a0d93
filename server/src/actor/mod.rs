//! The task that owns a loaded room. It decides, commits, broadcasts and replies, one request at a time.
//!
//! It waits for the store but never for a socket. Whenever it cannot be sure of its room, after a failed commit or
//! a panic, it drops it and loads it again from the log.

mod audience;
mod chat;
mod presence;
mod requests;
#[cfg(test)]
mod tests;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use oxo_protocol::{GameId, PlayerId, Refusal, RoomId, Seq, ServerMessage};
use tracing::Instrument;

pub(crate) use requests::Ask;

use crate::analysis::Question;
use crate::app::App;
use crate::archive::{self, Table};
use crate::limits::{ROOM_IDLE, STORE_RETRY};
use crate::peer::{Peer, Responder, frame};
use crate::players::Player;
use crate::registry::Inbox;
use crate::room::{Entry, Event};
use crate::store::{Append, StoreError};
use crate::uptime::Uptime;
use audience::Audience;
use chat::ChatLog;
use presence::Attendance;

pub(crate) enum Mail {
    Request {
        player: Arc<Player>,
        ask: Ask,
        responder: Responder,
    },
    /// The analyst answers this, if the room allows it.
    Hint {
        player: PlayerId,
        seen: Seq,
        responder: Responder,
    },
    /// This socket has closed.
    Gone(Arc<Peer>),
    /// This player has a new name.
    Renamed(Arc<Player>),
    /// Time may have brought something about.
    Wake,
}

struct Actor {
    app: Arc<App>,
    id: RoomId,
    audience: Audience,
    attendance: Attendance,
    chat: ChatLog,
}

pub(crate) async fn run(app: Arc<App>, id: RoomId, inbox: Inbox) {
    let (audience, attendance, chat) = (Audience::new(id), Attendance::new(app.now()), ChatLog::default());
    Actor { app, id, audience, attendance, chat }.run(inbox).instrument(tracing::info_span!("room", %id)).await;
}

impl Actor {
    async fn run(mut self, mut inbox: Inbox) {
        let mut table = None;
        while let Some(mail) = self.next_mail(&mut inbox, table.as_ref()).await {
            table = AssertUnwindSafe(self.handle(mail, table)).catch_unwind().await.unwrap_or_else(|_| {
                tracing::error!("the room panicked, and will be loaded again");
                None
            });
        }
    }

    /// Returns `None` when the actor is to end.
    async fn next_mail(&self, inbox: &mut Inbox, table: Option<&Table>) -> Option<Mail> {
        let now = self.app.now();
        let wake_at = match table {
            Some(table) => table.room.next_deadline().into_iter().chain(self.attendance.next_notice()).min(),
            None => (!self.audience.is_empty()).then(|| now + STORE_RETRY),
        };
        let mut unload_at = self.audience.is_empty().then(|| if table.is_some() { now + ROOM_IDLE } else { now });
        loop {
            tokio::select! {
                biased;
                mail = inbox.recv() => return mail.map(|mail| *mail),
                () = self.until(wake_at) => return Some(Mail::Wake),
                () = self.until(unload_at) => if self.app.rooms.release(self.id, inbox) {
                    return None;
                },
            }
            unload_at = Some(self.app.now() + STORE_RETRY);
        }
    }

    async fn until(&self, time: Option<Uptime>) {
        match time {
            Some(time) => tokio::time::sleep_until(self.app.store.clock.instant_of(time)).await,
            None => std::future::pending().await,
        }
    }

    /// Takes the room if it is loaded, and gives it back if it is still known to match the store.
    async fn handle(&mut self, mail: Mail, table: Option<Table>) -> Option<Table> {
        if let Mail::Gone(peer) = &mail {
            self.audience.remove(peer);
        }
        let mut table = match self.bring_up_to_date(table).await {
            Ok(table) => table,
            Err(refusal) => {
                if let Mail::Request { responder, .. } | Mail::Hint { responder, .. } = mail {
                    responder.answer(Err(refusal.in_room(self.id, None)));
                }
                return None;
            }
        };
        match mail {
            Mail::Request { player, ask, responder } => self.serve(&mut table, player, ask, responder).await.ok()?,
            Mail::Hint { player, seen, responder } => match table.room.position_for_hint(player, seen) {
                Ok(game) => self.app.analyses.answer(Question::Hint(game), responder),
                Err(why) => responder.answer(Err(Refusal::from(why).in_room(self.id, Some(table.room.seq())))),
            },
            Mail::Renamed(player) if !table.room.seats_of(player.id).is_empty() => {
                self.audience.resync(&table, self.app.now());
            }
            Mail::Renamed(_) | Mail::Gone(_) | Mail::Wake => {}
        }
        self.attendance.announce(&table.room, &self.audience, &self.app);
        Some(table)
    }

    /// Loads the room if need be, and lets a clock that has run out take effect before anything else can.
    async fn bring_up_to_date(&mut self, table: Option<Table>) -> Result<Table, Refusal> {
        let mut table = match table {
            Some(table) => table,
            None => Box::pin(self.load()).await?,
        };
        let now = self.app.now();
        if let Some(timeout) = table.room.decide_timeout(now) {
            self.commit(&mut table, vec![timeout], now, None).await?;
        }
        Ok(table)
    }

    async fn load(&mut self) -> Result<Table, Refusal> {
        let table = archive::load(&self.app, GameId { room: self.id, number: None }).await?;
        // The log may hold more than was announced: the room is new, or a commit that seemed to fail went through.
        if table.room.seq() != self.audience.seq() {
            self.audience.resync(&table, self.app.now());
            remind(&table);
        }
        Ok(table)
    }

    /// Nobody hears of the events before the store has them. After an error, `table` is ahead of the store.
    async fn commit(
        &mut self,
        table: &mut Table,
        events: Vec<Event>,
        at: Uptime,
        unless: Option<&Arc<Peer>>,
    ) -> Result<(), StoreError> {
        if events.is_empty() {
            return Ok(());
        }
        let entries: Vec<_> = events.into_iter().map(|event| Entry { at, event }).collect();
        let mut frames = Vec::new();
        for entry in &entries {
            table.room.apply(entry)?;
            frames.extend(table.room.announce(entry, &table.roster).map(|event| frame(&ServerMessage::Event(event))));
        }
        self.app.store.append(Append::new(&table.room, entries)).await?;
        self.audience.announce(&frames, table.room.seq(), unless);
        remind(table);
        Ok(())
    }
}

fn remind(Table { room, roster }: &Table) {
    let due = room.standing().due;
    roster.iter().filter(|player| !(room.seats_of(player.id) & due).is_empty()).for_each(|it| it.remind_of(room.id()));
}
