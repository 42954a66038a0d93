//! The store, on SQLite or PostgreSQL. Moves that wait share one commit, and reads have connections of their own.
//!
//! `read` and `write` hold the statements, which serve both databases. `sqlite` and `postgres` hold what differs.

mod check;
mod error;
mod group_commit;
mod log;
mod node_id;
mod pool;
mod postgres;
mod read;
mod sql;
mod sqlite;
#[cfg(test)]
mod tests;
mod write;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use futures::future::Either;
use oxo_protocol::{GameId, RoomId};

pub use check::{Findings, check};
pub use error::OpenError;
pub(crate) use error::StoreError;
pub(crate) use log::{Append, Fence, RoomMetadata};
pub(crate) use node_id::NodeId;
pub(crate) use postgres::{ActorId, Node, Owner, Ownership};
pub use postgres::{Copied, CopyStage, copy_to_postgres};
pub(crate) use read::{
    GameList, ListedGame, PlayerRecord, Ranking, RankingCursor, Standing, TokenHash, TournamentList,
};
pub(crate) use sql::Reader;
pub use sql::{BadUrl, PostgresUrl};
pub(crate) use sqlite::Lock;
pub use sqlite::{Durability, backup, restore};
pub(crate) use write::{Expired, PlayerChange, TournamentAppend};

use crate::common::uptime::UptimeClock;
use crate::domain::room::LobbyList;
use group_commit::GroupCommit;
use pool::Pool;
use sql::Connection;
use write::Write;

/// Where games are kept. It is shown without any credentials.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Database {
    /// A file. A server creates it if it is missing, with its folder.
    Sqlite(PathBuf),
    /// A database that exists. A server creates its tables.
    Postgres(PostgresUrl),
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}

pub(crate) struct Store {
    group_commit: GroupCommit,
    /// For what play needs: logs and tokens.
    play_pool: Pool,
    /// For lists and profiles, so that no number of them keeps a room waiting.
    query_pool: Pool,
    pub clock: UptimeClock,
    /// The operator's chat switch, cached so that a line of chat costs no query.
    has_chat: Arc<AtomicBool>,
    /// On PostgreSQL, this server as one of those that share the database.
    pub node: Option<Arc<Node>>,
}

impl Store {
    /// Opens the file that `lock` guards, creating or migrating it as needed. Blocks.
    pub(crate) fn on_sqlite(
        path: &Path,
        lock: Arc<Lock>,
        durability: Durability,
        counts_by_name: bool,
    ) -> Result<Self, OpenError> {
        let connection = Connection::Sqlite(sqlite::open_for_writing(path, durability)?);
        let uptime = Reader(&connection).saved_uptime().map_err(|error| OpenError::unusable(path, error))?;
        let has_chat = Reader(&connection).has_chat().map_err(|error| OpenError::unusable(path, error))?;
        let clock = UptimeClock::counting_from(uptime);
        let mut writer = sqlite::Writer::new(connection, lock, clock.clone(), counts_by_name);
        let unusable = |error| OpenError::unusable(path, error);
        let group_commit = GroupCommit::start(move |writes: &[Write]| writer.commit_batch(writes)).map_err(unusable)?;
        let read_pool = || Pool::start(vec![Connection::Sqlite(sqlite::open_for_reading(path)?)]).map_err(unusable);
        Ok(Self {
            group_commit,
            play_pool: read_pool()?,
            query_pool: read_pool()?,
            clock,
            has_chat: Arc::new(has_chat.into()),
            node: None,
        })
    }

    /// The one way in which a room's record changes. `Ok` means committed; after an error it may or may not be.
    pub(crate) fn append(&self, append: Append) -> impl Future<Output = Result<(), StoreError>> {
        self.write(Write::Append(append))
    }

    /// Takes an unfinished game out of the lobby, or puts it back.
    pub(crate) async fn set_lobby_list(&self, game: GameId, lobby_list: Option<LobbyList>) -> Result<(), StoreError> {
        self.write(Write::SetLobbyList(game, lobby_list)).await
    }

    /// As [`Self::append`], for a tournament.
    pub(crate) async fn append_to_tournament(&self, append: TournamentAppend) -> Result<(), StoreError> {
        self.write(Write::Tournament(Box::new(append))).await
    }

    pub(crate) async fn change_player(&self, change: PlayerChange) -> Result<(), StoreError> {
        self.write(Write::Player(Box::new(change))).await
    }

    /// For a room whose log cannot be read.
    pub(crate) async fn mark_damaged(&self, room: RoomId) -> Result<(), StoreError> {
        self.write(Write::MarkDamaged(room)).await
    }

    /// Unless it has been used since `before_ms`.
    pub(crate) async fn expire(&self, what: Expired, before_ms: i64) -> Result<(), StoreError> {
        self.write(Write::Expire(what, before_ms)).await
    }

    /// Starts its time to expire afresh, as it is in use.
    pub(crate) async fn touch(&self, what: Expired) -> Result<(), StoreError> {
        self.write(Write::Touch(what)).await
    }

    pub(crate) async fn set_chat(&self, is_on: bool) -> Result<(), StoreError> {
        self.write(Write::SetChat(is_on)).await?;
        self.has_chat.store(is_on, Relaxed);
        Ok(())
    }

    /// Whether the operator allows chat.
    pub(crate) fn has_chat(&self) -> bool {
        self.has_chat.load(Relaxed)
    }

    /// On SQLite it is false from a commit that failed for want of space or a working disk, until a move or a probe
    /// succeeds. On PostgreSQL it is false while the node cannot renew its lease.
    pub(crate) fn is_ready(&self) -> bool {
        self.clock.is_running()
    }

    /// The store's periodic upkeep. On SQLite it saves the uptime while any game clock runs, and after a failed commit
    /// it tries a write to learn whether the disk has recovered. On PostgreSQL, renewing the lease does both.
    pub(crate) async fn heartbeat(&self) -> Result<(), StoreError> {
        if self.node.is_some() {
            return Ok(());
        }
        if !self.is_ready() {
            // The writer logged the failure when it began.
            let _ = self.write(Write::DiskProbe).await;
        } else if self.read(|db| db.any_clock_runs()).await? {
            self.write(Write::Heartbeat).await?;
        }
        Ok(())
    }

    /// Runs a query on what is committed, off the threads that serve sockets.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.play_pool.read(query).await
    }

    /// [`Self::read`] for what no game waits for.
    pub(crate) async fn query<T: Send + 'static, E: From<StoreError> + Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        self.query_pool.read(query).await
    }

    /// Commits what waits and lets go of the database.
    pub(crate) async fn close(&self) {
        self.play_pool.close().await;
        self.query_pool.close().await;
        if let Err(error) = self.group_commit.write(Write::Close).await {
            tracing::warn!(%error, "the last heartbeat was not stored");
        }
        if let Some(node) = &self.node {
            node.close().await;
        }
    }

    fn write(&self, write: Write) -> impl Future<Output = Result<(), StoreError>> {
        match &self.node {
            Some(node) if !matches!(&write, Write::Append(append) if append.is_log_only()) => {
                Either::Left(node.write(write))
            }
            _ => Either::Right(self.group_commit.write(write)),
        }
    }
}
