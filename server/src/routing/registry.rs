//! From an id to the mailbox of the actor that owns what it names.

use std::hash::Hash;

use dashmap::DashMap;
use tokio::sync::mpsc;

use crate::common::constants::MAILBOX_CAPACITY;

/// Mail is boxed because a channel allocates 32 slots at a time, and there is a channel for every loaded room.
pub(crate) type Inbox<Mail> = mpsc::Receiver<Box<Mail>>;
pub(crate) type Mailbox<Mail> = mpsc::Sender<Box<Mail>>;

/// No method is async, so that the map's guard cannot be held across an await.
pub(crate) struct Registry<Id, Mail>(DashMap<Id, Mailbox<Mail>>);

impl<Id: Eq + Hash, Mail> Registry<Id, Mail> {
    pub(crate) fn new() -> Self {
        Self(DashMap::new())
    }

    /// Spawns `actor` if there is none for `id`.
    pub(crate) fn mailbox<Run>(&self, id: Id, actor: impl FnOnce(Inbox<Mail>) -> Run) -> Mailbox<Mail>
    where
        Run: Future<Output = ()> + Send + 'static,
    {
        let start = || {
            let (mailbox, inbox) = mpsc::channel(MAILBOX_CAPACITY);
            tokio::spawn(actor(inbox));
            mailbox
        };
        self.0.entry(id).or_insert_with(start).clone()
    }

    pub(crate) fn mailbox_if_loaded(&self, id: Id) -> Option<Mailbox<Mail>> {
        self.0.get(&id).map(|mailbox| mailbox.clone())
    }

    pub(crate) fn is_loaded(&self, id: Id) -> bool {
        self.0.contains_key(&id)
    }

    /// Lets an actor go, unless mail is in its inbox or on its way. Mailboxes are only handed out under the lock that
    /// this holds, so no mail is lost and no id ever has two actors.
    pub(crate) fn release(&self, id: Id, inbox: &Inbox<Mail>) -> bool {
        self.0.remove_if(&id, |_, mailbox| mailbox.strong_count() == 1 && inbox.is_empty()).is_some()
    }

    /// Ends every actor, once it has read its mail.
    pub(crate) fn clear(&self) {
        self.0.clear();
    }

    pub(crate) fn loaded(&self) -> usize {
        self.0.len()
    }
}
