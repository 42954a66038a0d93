//! From a room's id to its actor's mailbox.

use std::sync::Arc;

use dashmap::DashMap;
use oxo_protocol::RoomId;
use tokio::sync::mpsc;

use crate::actor::{self, Mail};
use crate::app::App;
use crate::limits::MAILBOX;

/// Mail is boxed because a channel allocates 32 slots at a time, and there is a channel for every loaded room.
pub(crate) type Inbox = mpsc::Receiver<Box<Mail>>;
type Mailbox = mpsc::Sender<Box<Mail>>;

#[derive(Default)]
pub(crate) struct Registry(DashMap<RoomId, Mailbox>);

impl Registry {
    /// Starts the room's actor if it has none, and waits while its mailbox is full.
    pub(crate) async fn send(&self, app: &Arc<App>, room: RoomId, mail: Mail) {
        // This fails only as the runtime shuts down. A request that is dropped answers `unavailable` by itself.
        let _ = self.mailbox(app, room).send(Box::new(mail)).await;
    }

    /// Not async, so that the map's guard cannot be held across an await.
    fn mailbox(&self, app: &Arc<App>, room: RoomId) -> Mailbox {
        let start = || {
            let (mailbox, inbox) = mpsc::channel(MAILBOX);
            tokio::spawn(actor::run(Arc::clone(app), room, inbox));
            mailbox
        };
        self.0.entry(room).or_insert_with(start).clone()
    }

    /// Lets an actor go, unless mail is in its inbox or on its way. Mailboxes are only handed out under the lock that
    /// this holds, so no mail is lost and no room ever has two actors.
    pub(crate) fn release(&self, room: RoomId, inbox: &Inbox) -> bool {
        self.0.remove_if(&room, |_, mailbox| mailbox.strong_count() == 1 && inbox.is_empty()).is_some()
    }

    /// Ends every actor, once it has read its mail.
    pub(crate) fn clear(&self) {
        self.0.clear();
    }

    #[cfg(test)]
    pub(crate) fn loaded(&self) -> usize {
        self.0.len()
    }
}
