//! The SQLite store. One thread writes, putting all that waits into one commit; reads have connections of their own.

mod backup;
mod check;
mod database;
mod error;
mod lock;
mod read;
mod restore;
mod schema;
mod sql;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;
use std::sync::Arc;

use oxo_protocol::{GameId, RoomId};
use rusqlite::Connection;
use tokio::sync::{Mutex, mpsc, oneshot};

pub use backup::backup;
pub use check::{Findings, check};
pub use database::Durability;
pub use error::OpenError;
pub(crate) use error::StoreError;
pub(crate) use lock::Lock;
pub(crate) use read::{Board, GameList, ListedGame, Place, PlayerRecord, Standing, TournamentList};
pub use restore::restore;
pub(crate) use sql::Reader;
pub(crate) use write::{Append, Expired, Labels, PlayerChange, TournamentAppend};

use crate::limits::STORE_QUEUE;
use crate::room::Shelf;
use crate::uptime::UptimeClock;
use write::{Job, Write, Writer};

pub(crate) struct Store {
    jobs: mpsc::Sender<Job>,
    /// For what play needs: logs and tokens.
    for_play: Lane,
    /// For lists and profiles, so that no number of them keeps a room waiting.
    for_browsing: Lane,
    pub clock: UptimeClock,
}

/// `None` once closed. Queries queue at the lock as tasks, so that only one at a time takes a thread.
struct Lane(Arc<Mutex<Option<Connection>>>);

pub(crate) type TokenHash = [u8; 32];

impl Store {
    /// Opens the database that `lock` guards, creating or migrating it as needed. Blocks.
    pub(crate) fn open(
        path: &Path,
        lock: Arc<Lock>,
        durability: Durability,
        counts_by_name: bool,
    ) -> Result<Self, OpenError> {
        let writing = database::open_for_writing(path, durability)?;
        let reading = database::open_for_reading(path)?;
        let heartbeat = Reader(&reading).heartbeat().map_err(|error| OpenError::unusable(path, error))?;
        let clock = UptimeClock::counting_from(heartbeat);
        let (jobs, queue) = mpsc::channel(STORE_QUEUE);
        let writer = Writer::new(writing, lock, clock.clone(), counts_by_name);
        let thread = std::thread::Builder::new().name("oxo-store".into());
        thread.spawn(move || writer.run(queue)).map_err(|error| OpenError::unusable(path, error))?;
        let (for_play, for_browsing) = (Lane::new(reading), Lane::new(database::open_for_reading(path)?));
        Ok(Self { jobs, for_play, for_browsing, clock })
    }

    /// The one way in which a room's record changes. `Ok` means committed; after an error it may or may not be.
    pub(crate) async fn append(&self, append: Append) -> Result<(), StoreError> {
        self.write(Write::Append(append)).await
    }

    /// Takes an unfinished game out of the lobby, or puts it back.
    pub(crate) async fn shelve(&self, game: GameId, shelf: Option<Shelf>) -> Result<(), StoreError> {
        self.write(Write::Shelve(game, shelf)).await
    }

    /// As [`Self::append`], for a tournament.
    pub(crate) async fn append_to_tournament(&self, append: TournamentAppend) -> Result<(), StoreError> {
        self.write(Write::Tournament(Box::new(append))).await
    }

    pub(crate) async fn change_player(&self, change: PlayerChange) -> Result<(), StoreError> {
        self.write(Write::Player(Box::new(change))).await
    }

    /// For a room whose log cannot be read.
    pub(crate) async fn set_aside(&self, room: RoomId) -> Result<(), StoreError> {
        self.write(Write::SetAside(room)).await
    }

    /// Unless it has been used since `before_ms`.
    pub(crate) async fn expire(&self, what: Expired, before_ms: i64) -> Result<(), StoreError> {
        self.write(Write::Expire(what, before_ms)).await
    }

    /// Starts its time to expire afresh, as it is in use.
    pub(crate) async fn reprieve(&self, what: Expired) -> Result<(), StoreError> {
        self.write(Write::Reprieve(what)).await
    }

    pub(crate) async fn set_chat(&self, is_on: bool) -> Result<(), StoreError> {
        self.write(Write::Chat(is_on)).await
    }

    /// False from a commit that failed for want of space or a working disk, until a move or a probe succeeds.
    pub(crate) fn is_ready(&self) -> bool {
        self.clock.is_running()
    }

    pub(crate) async fn probe(&self) -> Result<(), StoreError> {
        self.write(Write::Probe).await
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
        self.for_play.run(query).await
    }

    /// [`Self::read`] for what no game waits for.
    pub(crate) async fn browse<T: Send + 'static, E: From<StoreError> + Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        self.for_browsing.run(query).await
    }

    /// Commits what waits and lets go of the database.
    pub(crate) async fn close(&self) {
        self.for_play.0.lock().await.take();
        self.for_browsing.0.lock().await.take();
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

impl Lane {
    fn new(db: Connection) -> Self {
        Self(Arc::new(Mutex::new(Some(db))))
    }

    /// All of a query's statements see the same commit.
    async fn run<T: Send + 'static, E: From<StoreError> + Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let mut db = Arc::clone(&self.0).lock_owned().await;
        let run = move || {
            let snapshot = db.as_mut().ok_or(StoreError::Closed)?.transaction().map_err(StoreError::from)?;
            query(Reader(&snapshot))
        };
        tokio::task::spawn_blocking(run).await.unwrap_or_else(|_| Err(StoreError::Panicked.into()))
    }
}
