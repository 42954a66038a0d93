//! The map from an id to the mailbox of its running actor.

use std::hash::Hash;
use std::sync::{Arc, Weak};

use dashmap::DashMap;
use tokio::sync::mpsc;

use crate::common::constants::MAILBOX_CAPACITY;

/// The sending end of an actor's queue. Messages are boxed because a channel allocates 32 slots at a time, and every
/// loaded room has a channel.
pub(crate) type Mailbox<Message> = mpsc::Sender<Box<Message>>;

/// The running actors of one kind. Only functions that are not async touch the map, so its lock is never held across
/// an await.
pub(crate) struct Registry<Id, Message>(Arc<DashMap<Id, Mailbox<Message>>>);

/// The receiving end of an actor's queue.
pub(crate) struct Inbox<Id, Message> {
    pub id: Id,
    receiver: mpsc::Receiver<Box<Message>>,
    registry: Weak<DashMap<Id, Mailbox<Message>>>,
}

impl<Id: Copy + Eq + Hash, Message> Registry<Id, Message> {
    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    /// Sends a message, and waits while the mailbox is full. If no actor is running for `id`, `spawn` starts one.
    pub(super) async fn send(&self, id: Id, message: Message, spawn: impl FnOnce(Inbox<Id, Message>)) {
        // This fails only while the runtime shuts down, and a request that is dropped answers `unavailable`.
        let _ = self.get_or_spawn(id, spawn).send(Box::new(message)).await;
    }

    fn get_or_spawn(&self, id: Id, spawn: impl FnOnce(Inbox<Id, Message>)) -> Mailbox<Message> {
        let start = || {
            let (mailbox, receiver) = mpsc::channel(MAILBOX_CAPACITY);
            spawn(Inbox { id, receiver, registry: Arc::downgrade(&self.0) });
            mailbox
        };
        self.0.entry(id).or_insert_with(start).clone()
    }

    /// Sends a message if the actor is running, and otherwise drops it.
    pub(crate) async fn send_if_running(&self, id: Id, message: Message) {
        if let Some(mailbox) = self.get(id) {
            // This fails only while the runtime shuts down.
            let _ = mailbox.send(Box::new(message)).await;
        }
    }

    fn get(&self, id: Id) -> Option<Mailbox<Message>> {
        self.0.get(&id).map(|mailbox| mailbox.clone())
    }

    pub(crate) fn is_running(&self, id: Id) -> bool {
        self.0.contains_key(&id)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    /// Drops every mailbox. Each actor ends once it has handled the messages that it already has.
    pub(super) fn clear(&self) {
        self.0.clear();
    }
}

impl<Id: Eq + Hash, Message> Inbox<Id, Message> {
    /// The next message, or `None` once the registry has dropped the mailbox and the queue is empty.
    pub(crate) async fn recv(&mut self) -> Option<Box<Message>> {
        self.receiver.recv().await
    }

    /// Removes an idle actor from the registry, and returns whether it may now end. It may not while a message is in
    /// the queue or a sender holds the mailbox. That is checked under the lock that hands mailboxes out, so no message
    /// is lost and no id ever has two actors.
    pub(crate) fn try_unregister(&self) -> bool {
        let is_idle = |_: &Id, mailbox: &Mailbox<Message>| mailbox.strong_count() == 1 && self.receiver.is_empty();
        self.registry.upgrade().is_some_and(|registry| registry.remove_if(&self.id, is_idle).is_some())
    }

    /// A queue that is in no registry, so its actor never ends for being idle.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn unregistered(id: Id, capacity: usize) -> (Mailbox<Message>, Self) {
        let (mailbox, receiver) = mpsc::channel(capacity);
        (mailbox, Self { id, receiver, registry: Weak::new() })
    }
}
