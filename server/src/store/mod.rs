//! The SQLite store. One thread writes, putting all that waits into one commit; reads have a connection of their own.

mod database;
mod error;
mod lock;
mod read;
mod schema;
#[cfg(test)]
mod tests;
mod write;
mod write_player;
mod write_room;

use std::path::Path;
use std::sync::Arc;

use oxo_protocol::{Name, PlayerId, RoomId, Seq};
use rusqlite::Connection;
use tokio::sync::{Mutex, mpsc, oneshot};

pub use database::Durability;
pub use error::OpenError;
pub(crate) use error::StoreError;
pub(crate) use lock::Lock;
pub(crate) use read::{ListedGame, Reader};
pub(crate) use write_player::PlayerChange;

use crate::limits::STORE_QUEUE;
use crate::room::{Entry, Listing, Room, Standing};
use crate::uptime::UptimeClock;
use write::{Job, Write, Writer};

pub(crate) struct Store {
    jobs: mpsc::Sender<Job>,
    /// `None` once closed. Queries queue at this lock as tasks, so that only one at a time takes a thread.
    reader: Arc<Mutex<Option<Connection>>>,
    pub clock: UptimeClock,
}

/// New entries for a room's log, and what follows from them.
pub(crate) struct Append {
    room: RoomId,
    /// The log's length before them. The append is refused if the store has another.
    expected: Seq,
    entries: Vec<Entry>,
    standing: Standing,
    listing: Option<Listing>,
    /// For a new room: the creator and key by which a repeated `create` finds it.
    key: Option<(PlayerId, String)>,
}

impl Append {
    /// `room` has the entries applied already.
    pub(crate) fn new(room: &Room, entries: Vec<Entry>) -> Self {
        let listing = entries.iter().any(|entry| entry.event.bears_on_listing()).then(|| room.listing());
        let expected = Seq(room.seq().0 - entries.len() as u64);
        Self { room: room.id(), expected, entries, standing: room.standing(), listing, key: None }
    }

    pub(crate) fn with_key(self, key: Option<(PlayerId, String)>) -> Self {
        Self { key, ..self }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlayerRecord {
    pub id: PlayerId,
    pub name: Name,
    pub bot: bool,
    /// Set for the server's own bots.
    pub level: Option<String>,
}

pub(crate) type TokenHash = [u8; 32];

impl Store {
    /// Opens the database that `lock` guards, creating or migrating it as needed. Blocks.
    pub(crate) fn open(path: &Path, lock: Arc<Lock>, durability: Durability) -> Result<Self, OpenError> {
        let writing = database::open_for_writing(path, durability)?;
        let reading = database::open_for_reading(path)?;
        let heartbeat = Reader(&reading).heartbeat().map_err(|error| OpenError::unusable(path, error))?;
        let clock = UptimeClock::counting_from(heartbeat);
        let (jobs, queue) = mpsc::channel(STORE_QUEUE);
        let writer = Writer::new(writing, lock, clock);
        let thread = std::thread::Builder::new().name("oxo-store".into());
        thread.spawn(move || writer.run(queue)).map_err(|error| OpenError::unusable(path, error))?;
        Ok(Self { jobs, reader: Arc::new(Mutex::new(Some(reading))), clock })
    }

    /// The one way in which a room's record changes. `Ok` means committed; after an error it may or may not be.
    pub(crate) async fn append(&self, append: Append) -> Result<(), StoreError> {
        self.write(Write::Append(append)).await
    }

    pub(crate) async fn change_player(&self, change: PlayerChange) -> Result<(), StoreError> {
        self.write(Write::Player(change)).await
    }

    /// Stores the uptime, as any other commit also does when the stored one is getting old.
    pub(crate) async fn beat(&self) -> Result<(), StoreError> {
        self.write(Write::Beat).await
    }

    /// Runs a query on what is committed, off the threads that serve sockets.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let reader = Arc::clone(&self.reader).lock_owned().await;
        let run = move || query(Reader(reader.as_ref().ok_or(StoreError::Closed)?));
        tokio::task::spawn_blocking(run).await.unwrap_or(Err(StoreError::Closed))
    }

    /// Commits what waits and lets go of the database.
    pub(crate) async fn close(&self) {
        self.reader.lock().await.take();
        if let Err(error) = self.write(Write::Close).await {
            tracing::warn!(%error, "the last heartbeat was not stored");
        }
    }

    async fn write(&self, write: Write) -> Result<(), StoreError> {
        let (done, outcome) = oneshot::channel();
        self.jobs.send(Job { write, done }).await.map_err(|_| StoreError::Closed)?;
        outcome.await.unwrap_or(Err(StoreError::Closed))
    }
}
