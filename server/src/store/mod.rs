//! The SQLite store. One thread writes, putting all that waits into one commit; reads have connections of their own.

mod backup;
mod check;
mod database;
mod error;
mod lane;
mod lock;
mod queue;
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

pub use backup::backup;
pub use check::{Findings, check};
pub use database::Durability;
pub use error::OpenError;
pub(crate) use error::StoreError;
pub(crate) use lock::Lock;
pub(crate) use read::{Board, GameList, ListedGame, Place, PlayerRecord, Standing, TournamentList};
pub use restore::restore;
pub(crate) use sql::Reader;
pub(crate) use write::{Append, Expired, Hold, Labels, PlayerChange, TournamentAppend};

use crate::room::Shelf;
use crate::uptime::UptimeClock;
use lane::Lane;
use queue::Queue;
use write::{Write, Writer};

pub(crate) struct Store {
    queue: Queue,
    /// For what play needs: logs and tokens.
    for_play: Lane,
    /// For lists and profiles, so that no number of them keeps a room waiting.
    for_browsing: Lane,
    pub clock: UptimeClock,
}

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
        let writer = Writer::new(writing, lock, clock.clone(), counts_by_name);
        let queue = Queue::start(writer).map_err(|error| OpenError::unusable(path, error))?;
        let lane = |db| Lane::start(db).map_err(|error| OpenError::unusable(path, error));
        let (for_play, for_browsing) = (lane(reading)?, lane(database::open_for_reading(path)?)?);
        Ok(Self { queue, for_play, for_browsing, clock })
    }

    /// The one way in which a room's record changes. `Ok` means committed; after an error it may or may not be.
    pub(crate) fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> {
        self.queue.write(Write::Append(append))
    }

    /// Takes an unfinished game out of the lobby, or puts it back.
    pub(crate) async fn shelve(&self, game: GameId, shelf: Option<Shelf>) -> Result<(), StoreError> {
        self.queue.write(Write::Shelve(game, shelf)).await
    }

    /// As [`Self::append`], for a tournament.
    pub(crate) async fn append_to_tournament(&self, append: TournamentAppend) -> Result<(), StoreError> {
        self.queue.write(Write::Tournament(Box::new(append))).await
    }

    pub(crate) async fn change_player(&self, change: PlayerChange) -> Result<(), StoreError> {
        self.queue.write(Write::Player(Box::new(change))).await
    }

    /// For a room whose log cannot be read.
    pub(crate) async fn set_aside(&self, room: RoomId) -> Result<(), StoreError> {
        self.queue.write(Write::SetAside(room)).await
    }

    /// Unless it has been used since `before_ms`.
    pub(crate) async fn expire(&self, what: Expired, before_ms: i64) -> Result<(), StoreError> {
        self.queue.write(Write::Expire(what, before_ms)).await
    }

    /// Starts its time to expire afresh, as it is in use.
    pub(crate) async fn reprieve(&self, what: Expired) -> Result<(), StoreError> {
        self.queue.write(Write::Reprieve(what)).await
    }

    pub(crate) async fn set_chat(&self, is_on: bool) -> Result<(), StoreError> {
        self.queue.write(Write::Chat(is_on)).await
    }

    /// False from a commit that failed for want of space or a working disk, until a move or a probe succeeds.
    pub(crate) fn is_ready(&self) -> bool {
        self.clock.is_running()
    }

    pub(crate) async fn probe(&self) -> Result<(), StoreError> {
        self.queue.write(Write::Probe).await
    }

    /// Stores the uptime, as any other commit also does when the stored one is getting old.
    pub(crate) async fn beat(&self) -> Result<(), StoreError> {
        self.queue.write(Write::Beat).await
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
        self.for_play.close().await;
        self.for_browsing.close().await;
        if let Err(error) = self.queue.write(Write::Close).await {
            tracing::warn!(%error, "the last heartbeat was not stored");
        }
    }
}
